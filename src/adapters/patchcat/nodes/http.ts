import type { CredentialRef } from '../../../core/engine/host.ts';
import { toText, type Json, type JsonObject } from '../../../core/json.ts';
import { limits } from '../../../core/limits.ts';
import { credentialName, findSecret, originOf } from '../../http/secrets.ts';
import { codeNode } from '../draft.ts';
import { errors } from '../errors.ts';
import { referencesIn } from '../references.ts';
import { parametersOf } from '../run-inputs.ts';
import { countOf, isTrigger, listOf, numberOf, recordOf, textOf } from '../source.ts';
import type { Converted, Step } from '../step.ts';
import { at } from '../view.ts';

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
  let request = withCredential(step, {
    url: ownUrl || fixedUrl,
    query: step.resolve(query),
    headers: step.resolve(headers),
  });

  if (!step.called && (mayBeEmpty || /(?<!\\)\{\{/.test(ownUrl))) {
    const { credential: _credential, ...values } = request;
    const prepared = step.before(
      'request',
      codeNode(prepare, {
        ...values,
        defaultUrl: ownUrl ? toText(findSecret({ url: fixedUrl })?.config.url ?? fixedUrl) : '',
      }),
    );
    const each = (place: string): JsonObject =>
      Object.fromEntries(Object.keys(recordOf(request[place])).map((name) => [name, prepared(place, name)]));
    request = { ...request, ...(ownUrl && { url: prepared('url') }), query: each('query'), headers: each('headers') };
  }

  const bodyInput = step.find(['body', 'bodyContent']);
  const body = !/^(POST|PUT|PATCH)$/.test(method)
    ? ''
    : (config.bodyContent ?? null) !== null
      ? step.verbatim('bodyContent')
      : bodyInput
        ? step.input(bodyInput)
        : '';
  if (body !== '' && !Object.keys(recordOf(request.headers)).some((name) => /^content-type$/i.test(name))) {
    request.headers = { ...recordOf(request.headers), 'Content-Type': 'application/json' };
  }
  // An HTTP tool sends the arguments that no reference reads, which PatchCat does not. This reads them all.
  if (step.called) inputs.arguments = '{{inputs}}';
  const { maxRetries, retryDelayMs, retryOn = [500, 502, 503, 504] } = recordOf(config.retryConfig);
  const times = countOf(maxRetries, 100);
  const statuses = listOf(retryOn)
    .map(textOf)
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

function pairsOf(written: Json | undefined): JsonObject {
  const pairs = Array.isArray(written)
    ? written.map(recordOf).map(({ key, value = '' }): [string, Json] => [textOf(key), value])
    : Object.entries(recordOf(written));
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

/** Moves every secret out of a request, and names one credential for it. */
export function withCredential(step: Step, request: JsonObject): JsonObject {
  const origin = originOf(toText(request.url));
  const found = authOf(step);
  let cleaned = request;
  for (let secret = findSecret(cleaned); secret; secret = findSecret(cleaned)) {
    found.push({ ...secret.credential, value: secret.value });
    cleaned = secret.config;
  }
  for (const setting of ['url', 'query', 'headers']) {
    if (toText(cleaned[setting]).includes('[REDACTED]')) step.note(errors.scrubbed({ setting }));
  }
  const [first, ...others] = found;
  if (!first) return cleaned;
  for (const { key = 'Authorization' } of others) step.note(errors.secondSecret({ place: key }));
  const { secrets } = step.conversion;
  const value = /\[(REDACTED|MASKED_SECRET)\]|^:?$/.test(first.value) ? '' : first.value;
  const base = origin ? credentialName(origin) : step.place.id.replaceAll('-', '_');
  const clashes = secrets.some((other) => other.credential.name === base && other.value !== value);
  const name = clashes ? `${base}_${step.place.id.replaceAll('-', '_')}` : base;
  const credential: CredentialRef = { name, type: first.type, ...(first.key && { key: first.key }) };
  if (value) secrets.push({ credential, value, origin });
  step.note(errors.credential({ name }));
  return { ...cleaned, credential };
}

function authOf(step: Step): (Omit<CredentialRef, 'name'> & { value: string })[] {
  const { token, username, password, keyName, keyValue, addTo } = recordOf(step.node.config.authConfig);
  const type = step.text('authType');
  if (type === 'bearer') return [{ type, value: textOf(token) }];
  if (type === 'basic') return [{ type, value: password ? `${textOf(username)}:${textOf(password)}` : '' }];
  if (type !== 'api-key' || !textOf(keyName)) return [];
  return [{ type: addTo === 'query' ? 'query' : 'header', key: textOf(keyName), value: textOf(keyValue) }];
}
