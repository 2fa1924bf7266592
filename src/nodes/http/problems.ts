import { nameOfKey, type Finding, type NodeSetup, findingsOf } from '../../core/engine/kind.ts';
import { FlowError, toFailure, type Failure } from '../../core/failure.ts';
import { withValueAt } from '../../core/json-path.ts';
import { isObject, objectOf, tryParseJson, type Json } from '../../core/json.ts';
import { wholePlaceholder } from '../../core/references/resolve.ts';
import { Template } from '../../core/references/template.ts';
import { checkPlace, fieldsNamed, parameterNames, unread } from './arguments.ts';
import { isBlank } from './body.ts';
import { serverFindings } from './credential.ts';
import { errors } from './errors.ts';
import { outline, type Value } from './pieces.ts';
import { isCredential, slotFor } from './reader.ts';
import { allowsBody, buildHeaders, draftOf, placesIn, sentSettings, type Config, type Draft } from './request.ts';
import { fillsFragment } from './url.ts';

const settingsByCode: Record<string, string> = {
  'http-node.badJson': 'body',
  'http-node.notFields': 'body',
  'http-node.notFile': 'body',
  'http-node.noBoundary': 'bodyType',
  'http-node.notForm': 'bodyType',
};

export function httpProblems(setup: NodeSetup<Config>): Finding[] {
  const { config } = setup;
  const badHeaders = headerFindings(config.headers);
  const findings = [...serverFindings(config, 'http'), ...badHeaders];
  if (!allowsBody(config) && !isBlank(config.body))
    findings.push({ at: ['config', 'body'], failure: errors.bodyWithGet({ method: config.method }) });
  if (fillsFragment(config.url)) findings.push({ at: ['config', 'url'], failure: errors.inFragment() });
  // Without the bad headers, which would hide a fault in the body.
  const headers = badHeaders.reduce(
    (rest, { at }) => withValueAt(rest, at.slice(2, 3), undefined),
    config.headers.source,
  );
  const draft = sketch({ ...config, headers: new Template(headers) });
  if (!('code' in draft)) return [...findings, ...parameterFindings(setup, draft)];
  // On a tool, an argument may take the empty list's place.
  if (draft.code === 'http-node.emptyList' && !setup.node.tool) {
    const name = draft.values.name as string;
    const inQuery = Object.hasOwn(objectOf(config.query.source), name);
    return [
      ...findings,
      { at: inQuery ? ['config', 'query', name] : ['config', 'body'], failure: draft, whenRun: true },
    ];
  }
  const key = settingsByCode[draft.code];
  return key ? [...findings, { at: ['config', key], failure: draft }] : findings;
}

/** Each header is tried alone, with stand-ins for its references, so that every fault leads to its own row. */
export function headerFindings({ source }: Template): Finding[] {
  return Object.entries(isObject(source) ? source : {}).flatMap(([name, value]) => {
    try {
      buildHeaders(new Template({ [name]: value }), () => 'x');
      return [];
    } catch (error) {
      const failure = toFailure(error);
      return {
        at: ['config', 'headers', name, ...(failure.code === 'http-node.headerName' ? [nameOfKey] : [])],
        failure,
      };
    }
  });
}

/** The request with stand-ins for its references, or the fault that it has whatever their values are. */
function sketch(config: Config): Draft | Failure {
  const whole = wholePlaceholder(config.body.tree);
  const body = config.bodyType === 'file' ? { type: 'file', name: '', mediaType: '', size: 0, id: '' } : undefined;
  const attempt = (standIn: Value): Draft | Failure => {
    try {
      return draftOf(config, (reference) =>
        isCredential(reference) ? slotFor(reference) : reference === whole ? (body ?? {}) : standIn,
      );
    } catch (error) {
      if (!(error instanceof FlowError)) throw error;
      return error.failure;
    }
  };
  // In JSON text a reference may stand where only a number fits, or only text.
  const first = attempt(1);
  return 'code' in first ? attempt('x') : first;
}

function parameterFindings({ config, node }: NodeSetup<Config>, draft: Draft): Finding[] {
  const loose = unread(parameterNames(node.tool?.parameters), sentSettings(config), node.inputs);
  if (loose.length === 0) return [];
  const places = placesIn(draft, config);
  const isTopLevel = (name: string): boolean =>
    [places.query, places.body].some((fields) => fieldsNamed(name, fields).length > 0);
  const written = [
    ...keysIn(tryParseJson(outline(draft.body?.written ?? []))),
    ...[places.query, places.body].flatMap((fields) => fields?.list.flatMap(({ name }) => name.split(/[[\]]/)) ?? []),
    ...draft.headers.map(([name]) => name),
  ];
  // A field that another parameter fills is no sample.
  const namesakes = new Set(written.filter((key) => !loose.includes(key) || !isTopLevel(key)).map(folded));
  return loose.flatMap((name): Finding[] => {
    const at = ['tool', 'parameters', 'properties', name];
    const misplaced = findingsOf(at, () => checkPlace(name, places));
    if (misplaced.length > 0) return misplaced;
    return !isTopLevel(name) && namesakes.has(folded(name))
      ? [{ at, failure: errors.namesake({ name, example: `{{inputs.${name}}}` }), warning: true }]
      : [];
  });
}

function keysIn(value: Json | undefined): string[] {
  if (typeof value !== 'object' || value === null) return [];
  return [...(isObject(value) ? Object.keys(value) : []), ...Object.values(value).flatMap(keysIn)];
}

/** The same for `orderId`, `order_id` and `Order-Id`. */
function folded(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '');
}
