import { toText, type Json, type JsonObject, listOf, objectOf } from '../../../core/json.ts';
import { limits } from '../../../core/limits.ts';
import { Template } from '../../../core/references/template.ts';
import { codeNode } from '../draft.ts';
import { referencesIn } from '../references.ts';
import { parametersOf } from '../run-inputs.ts';
import { countOf, isTrigger, numberOf, asText } from '../source.ts';
import type { Converted, Step } from '../step.ts';
import { at } from '../view.ts';
import { withCredentials } from './credentials.ts';

const view = {
  fields: {
    status: at('status'),
    headers: at('headers'),
    data: at('body'),
    output: at('body'),
    response: { at: ['body'], sure: true, asText: true },
  },
};

const prepare = `const filled = (values) => Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value === '' ? null : value]));
const url = String(inputs.url || inputs.defaultUrl).trim();
return { url: /^https?:\\/\\//i.test(url) ? url : 'https://' + url, query: filled(inputs.query), headers: filled(inputs.headers) };`;

export function withScheme(url: string): string {
  return !url || /^(https?:\/\/|http\[|\{\{)/i.test(url) ? url : `https://${url}`;
}

export function convertHttp(step: Step): Converted {
  const { config } = step.node;
  const method = step.text('method').toUpperCase() || 'GET';
  const fixedUrl = withScheme(toText(step.verbatim('url')).trim());
  const ownUrl = step.find(['url'], !fixedUrl) ? withScheme(toText(step.input('url')).trim()) : '';
  const [query, headers] = [pairsOf(config.queryParams), pairsOf(config.headers)];
  const mayBeEmpty = Object.values({ ...query, ...headers }).some((value) => isUncertain(step, value));
  const inputs: JsonObject = {};
  const isPrepared = !step.called && (mayBeEmpty || new Template(ownUrl).varies);
  const written = { url: ownUrl || fixedUrl, query: step.resolve(query), headers: step.resolve(headers) };
  let request = withCredentials(step, written, isPrepared && ownUrl !== '');

  if (isPrepared) {
    // A credential can stand only in the HTTP node itself.
    const passed = (place: string): JsonObject =>
      Object.fromEntries(
        Object.entries(objectOf(request[place])).filter(([, value]) => !toText(value).includes('{{credentials.')),
      );
    const urls = ownUrl ? { url: request.url ?? '', defaultUrl: fixedUrl } : { url: '', defaultUrl: '' };
    const given = { ...urls, query: passed('query'), headers: passed('headers') };
    const prepared = step.before('request', codeNode(prepare, given));
    const each = (place: string): JsonObject => ({
      ...objectOf(request[place]),
      ...Object.fromEntries(Object.keys(passed(place)).map((name) => [name, prepared(place, name)])),
    });
    request = { ...request, ...(ownUrl && { url: prepared('url') }), query: each('query'), headers: each('headers') };
  }

  const body = /^(POST|PUT|PATCH)$/.test(method) ? bodyOf(step) : '';
  if (body !== '' && !Object.keys(objectOf(request.headers)).some((name) => /^content-type$/i.test(name))) {
    request.headers = { ...objectOf(request.headers), 'Content-Type': 'application/json' };
  }
  // An HTTP tool sends the arguments that no reference reads, which PatchCat does not. This reads them all.
  if (step.called) inputs.arguments = '{{inputs}}';
  const { maxRetries, retryDelayMs, retryOn = [500, 502, 503, 504] } = objectOf(config.retryConfig);
  const times = countOf(maxRetries, 100);
  const statuses = listOf(retryOn)
    .map(asText)
    .filter((status) => /^[1-5]\d\d$/.test(status))
    .map(Number);
  return {
    body: {
      kind: 'http',
      inputs,
      // As text, a string goes out as it is and an object as JSON.
      config: {
        method,
        ...request,
        ...(body !== '' && { bodyType: 'text', body }),
        timeoutMs: countOf(config.timeout),
        acceptAnyStatus: true,
      },
      retry: times ? { times, delayMs: numberOf(retryDelayMs, 0, limits.timerMs) ?? 1000, statuses } : undefined,
    },
    view,
  };
}

function bodyOf(step: Step): Json {
  if ((step.node.config.bodyContent ?? null) !== null) return step.verbatim('bodyContent');
  const name = step.find(['body', 'bodyContent']);
  return name ? step.input(name) : '';
}

function pairsOf(written: Json | undefined): JsonObject {
  const pairs = Array.isArray(written)
    ? written.map(objectOf).map(({ key, value = '' }): [string, Json] => [asText(key), value])
    : Object.entries(objectOf(written));
  return Object.fromEntries(pairs.filter(([name, value]) => name.trim() && toText(value) !== ''));
}

/** Whether a value may turn out empty, and must then be dropped. A parameter with a default is taken to be filled. */
function isUncertain({ conversion }: Step, value: Json): boolean {
  return referencesIn(value).some(({ whole, id, path }) => {
    const source = conversion.source.byId.get(id);
    const parameters = source && isTrigger(source) ? parametersOf(conversion.source, source) : [];
    return whole && !parameters.some(([name, preset]) => name === path.join('.') && toText(preset));
  });
}
