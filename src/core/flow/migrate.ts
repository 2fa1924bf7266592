import { objectsIn, valueAt, withValueAt } from '../json-path.ts';
import { isObject, own, type Json, type JsonObject } from '../json.ts';
import { liftText } from '../references/version-one.ts';

/** By the version they start from. Each lifts a flow by one version, and leaves what is damaged to the validation. */
const migrations: Record<number, (flow: JsonObject) => JsonObject> = {
  1: (flow) => aimPatternsAtText(liftReferences(flow)),
};

/** A flow as stored in format version `from`, in today's format. Not validated, and the given one is not changed. */
export function migrateFlow<T>(flow: T, from: number): T {
  const migrate = migrations[from];
  return migrate && isObject(flow) ? (migrateFlow(migrate(flow), from + 1) as T) : flow;
}

/** The same for a whole file, which states its own version. */
export function migrateFile(file: JsonObject): JsonObject {
  const { version, flows } = file;
  if (typeof version !== 'number' || !migrations[version]) return file;
  const lifted = Array.isArray(flows) && { flows: flows.map((flow) => migrateFlow(flow, version)) };
  return { ...file, version: Object.keys(migrations).length + 1, ...lifted };
}

/** Where the strings of a version 1 node could hold references, by kind. `*` is any index. */
const referenceSettings: Record<string, string[][]> = {
  prompt: [['template']],
  llm: [['systemPrompt']],
  agent: [['systemPrompt']],
  http: [['url'], ['query'], ['headers'], ['body']],
  mcp: [['url']],
  condition: ['left', 'right'].map((side) => ['branches', '*', 'rules', '*', side]),
};
const commonPlaces = [['inputs'], ['tool', 'description']];
const placesByKind = new Map<unknown, string[][]>(
  Object.entries(referenceSettings).map(([kind, paths]) => [
    kind,
    [...commonPlaces, ...paths.map((path) => ['config', ...path])],
  ]),
);

/**
 * In version 2 braces hold JavaScript. A node whose id cannot be written there keeps it, since recordings, pins and
 * conversations know nodes by id, and its readers go by its name instead.
 */
function liftReferences(flow: JsonObject): JsonObject {
  const { nodes } = flow;
  if (!Array.isArray(nodes)) return flow;
  const names = new Map<string, string>();
  for (const { id, name } of nodes.filter(isObject))
    if (typeof id === 'string') names.set(id, typeof name === 'string' ? name : id);

  const rewrite = (text: string): string => (text.includes('{{') ? liftText(text, names) : text);
  const rewriteNode = (node: Json): Json => {
    const places = (isObject(node) && placesByKind.get(node.kind)) || commonPlaces;
    return places.reduce((result, place) => mapTexts(result, place, rewrite), node);
  };
  return { ...flow, nodes: nodes.map(rewriteNode) };
}

/**
 * In version 1, a check without a field saw only `text` if an Output had a value of that name. It now sees all the
 * values, which a pattern written for the text alone might not match.
 */
function aimPatternsAtText(flow: JsonObject): JsonObject {
  const givesText = objectsIn(flow.nodes).some(
    ({ kind, inputs }) => (kind === 'output' || kind === 'subflow-output') && valueAt(inputs, ['text']) !== undefined,
  );
  const places = objectsIn(givesText ? flow.tests : []).flatMap(({ turns }, test) =>
    objectsIn(turns).flatMap(({ checks }, turn) =>
      objectsIn(checks).flatMap(({ type, field }, check) =>
        type === 'pattern' && !field ? [['tests', test, 'turns', turn, 'checks', check, 'field']] : [],
      ),
    ),
  );
  return places.reduce((result, place) => withValueAt(result, place, 'text'), flow);
}

/** The value with `change` applied to every string at or below the place. The given one stays as it is. */
function mapTexts(value: Json, place: string[], change: (text: string) => string, depth = 0): Json {
  const key = place[depth] ?? '*';
  const inside = (part: Json): Json => mapTexts(part, place, change, depth + 1);
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map(inside);
  if (!isObject(value)) return value;
  if (key === '*') return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, inside(part)]));
  const part = own(value, key);
  if (part === undefined) return value;
  const changed = inside(part);
  return changed === part ? value : { ...value, [key]: changed };
}
