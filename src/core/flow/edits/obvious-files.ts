import { takesFiles } from '../../files/file.ts';
import { formatTarget } from '../../references/parse.ts';
import { targetOf } from '../../references/target.ts';
import { setupOf, type FindPlan, type Plan, type PlanNode } from '../plan.ts';

export interface GivenFiles {
  trigger: PlanNode;
  reference: string;
  /** Whether any node reads them. */
  isRead: boolean;
}

/** The files that a flow starts with: a chat message's attachments, else its first file field. */
export function givenFiles(plan: Plan, findPlan: FindPlan): GivenFiles | undefined {
  for (const trigger of plan.triggers) {
    const slots = trigger.kind?.outputs?.(setupOf(trigger, findPlan))?.filter(takesFiles) ?? [];
    // The attachments come after a Chat trigger's own fields.
    const name = slots.at(plan.startedBy === 'chat' ? -1 : 0)?.name;
    if (name === undefined) continue;
    const isRead = plan.nodes.some(({ references }) =>
      references.some(({ reference }) => plan.nodeOf(reference) === trigger && (reference.path[0] ?? name) === name),
    );
    return { trigger, reference: `{{${formatTarget(targetOf(trigger.node, [name]))}}}`, isRead };
  }
  return undefined;
}

/** The input by which a kind takes any number of files beside its main one, as a model does. */
export function filesInput(reader: PlanNode, findPlan: FindPlan): string | undefined {
  if (reader.kind?.borrowsInputs) return undefined;
  return reader.kind?.inputs?.(setupOf(reader, findPlan)).find(({ type }) => type === 'files')?.name;
}

/** A step and all that lead to it. */
export function upTo(step: PlanNode): Set<PlanNode> {
  const steps = new Set([step]);
  for (const { incoming, group } of steps) {
    for (const { from } of incoming) steps.add(from);
    if (group) steps.add(group);
  }
  return steps;
}
