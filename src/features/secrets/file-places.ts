import type { NewCredential } from '../../adapters/secrets/new-credential.ts';
import { cached } from '../../core/cached.ts';
import { namer } from '../../core/flow/edits/names.ts';
import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { valueAt } from '../../core/json-path.ts';
import { toText, type Json, type Path } from '../../core/json.ts';
import { credentialsOf } from '../../nodes/resources.ts';
import { settingsStore } from '../../workspace/settings/store.ts';
import { t } from './messages.ts';
import { findPlaces, inRecord, placesUnder, replacePlaces, trail, type Place } from './places.ts';
import { credentialFor, withReplacements } from './request-secrets.ts';

type NameCredential = (wanted: NewCredential) => string;

/** Gives one name to each secret: that of the stored credential that holds it, else one that nothing here uses. */
export function credentialNamer(flows: readonly Flow[]): NameCredential {
  const { credentials } = settingsStore.getState();
  const used = flows.flatMap(({ nodes }) => nodes.flatMap(credentialsOf));
  const free = namer([...credentials.map(({ name }) => name), ...used], '_');
  const names = new Map<string, string>();
  return ({ credential, value, origin }) => {
    const key = `${origin} ${value}`;
    const stored = credentials.find(
      ({ secret }) => secret?.value === value && (!origin || secret.origins.includes(origin)),
    );
    return cached(names, key, () => stored?.name ?? free(credential.name));
  };
}

const named = [
  'url',
  'query',
  'headers',
  'body',
  'code',
  'template',
  'systemPrompt',
  'fields',
  'inputs',
  'tool',
  'description',
] as const;

function settingAt([part, key]: Path): string {
  return t(named.find((name) => name === (part === 'config' ? key : part)) ?? 'settings');
}

export function placesInFlow(flow: Flow, nameCredential: NameCredential): Place[] {
  return findPlaces(flow, (suspect) => {
    const [list, index, ...path] = suspect.path;
    if (list === 'tests')
      return inRecord(flow.name, t('savedTest', { name: toText(flow.tests?.[index as number]?.name) }));
    const node = list === 'nodes' ? flow.nodes[index as number] : undefined;
    if (!node) return { sort: 'text', where: trail(flow.name, settingAt(suspect.path)) };
    const where = trail(flow.name, node.name, settingAt(path));
    const wanted = credentialFor(node, { ...suspect, path });
    return wanted ? { sort: 'request', where, replacement: nameCredential(wanted) } : { sort: 'text', where };
  });
}

export function replaceInFlow(flow: Flow, places: readonly Place[]): Flow {
  const nodes = flow.nodes.map((node, index) => {
    const replacements = placesUnder(places, ['nodes', index]).map(
      (place) => [place, place.sort === 'request' ? { credential: place.replacement } : place.replacement] as const,
    );
    return withReplacements(node, new Map<Place, { credential: string } | string>(replacements));
  });
  return {
    ...replacePlaces(
      flow,
      places.filter(({ path }) => path[0] !== 'nodes'),
    ),
    nodes,
  };
}

export function placesInFile({ flows, knowledge = [] }: FlowFile): Place[] {
  const nameCredential = credentialNamer(flows);
  const under = (prefix: Path, places: Place[]): Place[] =>
    places.map((place) => ({ ...place, path: [...prefix, ...place.path] }));
  const inDocuments = findPlaces(knowledge, ({ path }) => ({
    sort: 'text',
    where: t('document', { name: toText(valueAt(knowledge as Json, [...path.slice(0, 3), 'name'])) }),
  }));
  return [
    ...flows.flatMap((flow, index) => under(['flows', index], placesInFlow(flow, nameCredential))),
    ...under(['knowledge'], inDocuments),
  ];
}

export function replaceInFile(file: FlowFile, places: readonly Place[]): FlowFile {
  const flows = file.flows.map((flow, index) => replaceInFlow(flow, placesUnder(places, ['flows', index])));
  const knowledge = replacePlaces(file.knowledge, placesUnder(places, ['knowledge']));
  return { ...file, flows: flows as FlowFile['flows'], ...(knowledge && { knowledge }) };
}
