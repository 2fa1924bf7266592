import type { Edge, Flow, FlowNode } from '../../../core/flow/types.ts';
import { isObject, sameJson } from '../../../core/json.ts';
import { sameBehaviour } from '../../../workspace/library/records.ts';
import { t } from './messages.ts';

export interface FlowChange {
  type: 'added' | 'removed' | 'changed';
  /** A node's name, an edge's two ends, or the flow itself. */
  subject: string;
  settings: { path: string; before: string; after: string }[];
}

export function changesBetween(before: Flow, after: Flow): FlowChange[] {
  const own = ({ name, description, app }: Flow): Map<string, unknown> =>
    new Map(Object.entries({ name, description, ...app }));
  const settings = changedSettings(own(before), own(after));
  const changes: FlowChange[] = settings.length > 0 ? [{ type: 'changed', subject: t('flow'), settings }] : [];

  const earlier = new Map(before.nodes.map((node) => [node.id, node]));
  for (const node of after.nodes) {
    const was = earlier.get(node.id);
    earlier.delete(node.id);
    if (!was) changes.push({ type: 'added', subject: node.name, settings: [] });
    else if (!sameJson(was, node, ['position', 'folded']))
      changes.push({ type: 'changed', subject: node.name, settings: changedSettings(flatten(was), flatten(node)) });
  }
  for (const { name } of earlier.values()) changes.push({ type: 'removed', subject: name, settings: [] });

  const [oldEdges, newEdges] = [edgesOf(before), edgesOf(after)];
  for (const [key, subject] of newEdges) if (!oldEdges.has(key)) changes.push({ type: 'added', subject, settings: [] });
  for (const [key, subject] of oldEdges)
    if (!newEdges.has(key)) changes.push({ type: 'removed', subject, settings: [] });

  // Order decides how outputs merge and what an aggregator takes first.
  if (changes.length === 0 && !sameBehaviour(before, after))
    changes.push({ type: 'changed', subject: t('order'), settings: [] });
  return changes;
}

function edgesOf({ nodes, edges }: Flow): Map<string, string> {
  const names = new Map(nodes.map(({ id, name }) => [id, name]));
  const describe = ({ from, to, port }: Edge): string =>
    `${names.get(from)}${port ? ` (${port})` : ''} → ${names.get(to)}`;
  return new Map(edges.map((edge) => [`${edge.from} ${edge.to} ${edge.port}`, describe(edge)]));
}

/** One entry a setting, so that code and prompts are compared as the text they are. */
function flatten({ position: _position, folded: _folded, ...node }: FlowNode): Map<string, unknown> {
  return new Map(
    Object.entries(node).flatMap(([key, value]): [string, unknown][] =>
      isObject(value) ? Object.entries(value).map(([name, part]) => [`${key}.${name}`, part]) : [[key, value]],
    ),
  );
}

function changedSettings(before: Map<string, unknown>, after: Map<string, unknown>): FlowChange['settings'] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((path) => {
    const values = [before.get(path), after.get(path)];
    if (sameJson(values[0], values[1])) return [];
    const isText = values.every((value) => value === undefined || typeof value === 'string');
    const [from = '', to = ''] = isText ? values : values.map((value) => JSON.stringify(value, null, 2));
    return [{ path, before: from, after: to }];
  });
}
