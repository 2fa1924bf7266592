import type { Path } from '../../json.ts';
import { formatTarget } from '../../references/parse.ts';
import { targetOf } from '../../references/target.ts';
import { calledBy, isGroup } from '../groups.ts';
import type { Slot } from '../json-schema.ts';
import { setupOf, type FindPlan, type PlanEdge, type PlanNode } from '../plan.ts';
import type { FieldType } from '../types.ts';

/** A type, a single value to test, or anything. */
export type Wanted = FieldType | 'testable' | undefined;

type Source = Pick<PlanEdge, 'from' | 'port'>;

const bookkeeping = new Set(['conversationHistory', 'toolCalls', 'reasoning', 'stopReason']);

/** A reference to what a step after this port most likely wants. */
export function obviousValue(source: Source, findPlan: FindPlan, wanted: Wanted): string | undefined {
  const giver = source.port === 'error' ? source.from : beforeBranching(source.from);
  const path = giver && pathFrom({ ...source, from: giver }, findPlan, wanted);
  if (!path) return undefined;
  const inner = giver.kind?.merging?.passesOne(giver.config) ? sharedPath(giver.incoming, findPlan, wanted) : [];
  return `{{${formatTarget(targetOf(giver.node, [...path, ...inner]))}}}`;
}

/** A branching node only routes, so the value comes from before it. */
function beforeBranching(node: PlanNode): PlanNode | undefined {
  const passed = new Set<PlanNode>();
  let giver: PlanNode | undefined = node;
  for (; giver?.kind?.branching && !passed.has(giver); giver = giver.incoming[0]?.from) passed.add(giver);
  return giver;
}

function pathFrom({ from, port }: Source, findPlan: FindPlan, wanted: Wanted): Path | undefined {
  if (port === 'error') return ['error', 'message'];
  const [last, ...others] = isGroup(from) ? calledBy(from).filter(({ outgoing }) => outgoing.length === 0) : [];
  if (last?.group === from && others.length === 0)
    return [last.node.id, ...(pathFrom({ from: last, port: undefined }, findPlan, wanted) ?? [])];
  const outputs = from.kind?.outputs?.(setupOf(from, findPlan));
  if (!outputs) return [];
  const fits = ({ type, name }: Slot): boolean =>
    wanted === 'testable'
      ? type !== 'object' && type !== 'array'
      : wanted !== undefined && type === wanted && !bookkeeping.has(name);
  // A structured answer was asked for in order to be used, except by a step that just wants text.
  const data = wanted === 'text' ? undefined : outputs.find(({ name, fields }) => name === 'data' && fields);
  const field = data?.fields?.find(fits);
  if (data) return field ? ['data', field.name] : ['data'];
  const slot = (wanted === 'testable' ? undefined : outputs.find(fits)) ?? outputs[0];
  return slot && [slot.name];
}

/** Where the value is in the output of whichever path ran, if that is the same for all. */
function sharedPath(edges: Source[], findPlan: FindPlan, wanted: Wanted): Path {
  const paths = edges.map((edge) => pathFrom(edge, findPlan, wanted) ?? []);
  return new Set(paths.map((path) => JSON.stringify(path))).size === 1 ? (paths[0] ?? []) : [];
}
