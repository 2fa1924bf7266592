import type { Path } from '../../json.ts';
import { formatTarget } from '../../references/parse.ts';
import { settingOf, type FindPlan, type PlanNode } from '../plan.ts';
import type { FieldType } from '../types.ts';

/** A reference to what a step after `source` most likely wants: its first output, or its first of the wanted type. */
export function obviousValue(
  source: PlanNode,
  port: string | undefined,
  findPlan: FindPlan,
  wanted?: FieldType,
): string | undefined {
  const write = ({ node }: PlanNode, path: Path): string =>
    `{{${formatTarget({ root: node.id, byName: false, path })}}}`;
  if (port === 'error') return write(source, ['error', 'message']);
  // A branching node only routes, so the value comes from before it.
  const passed = new Set<PlanNode>();
  let giver: PlanNode | undefined = source;
  for (; giver?.kind?.branching && !passed.has(giver); giver = giver.incoming[0]?.from) passed.add(giver);
  if (!giver) return undefined;
  const outputs = giver.kind?.outputs?.(settingOf(giver, findPlan));
  if (!outputs) return write(giver, []);
  const slot = outputs.find(({ type, name }) => wanted && type === wanted && !bookkeeping.has(name)) ?? outputs[0];
  return slot && write(giver, [slot.name]);
}

const bookkeeping = new Set(['conversationHistory', 'toolCalls', 'reasoning', 'stopReason']);
