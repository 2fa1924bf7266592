import type { Finding } from '../../engine/kind.ts';
import { problemTexts } from '../errors.ts';
import { setupOf, type FindPlan, type Plan, type PlanNode } from '../plan.ts';
import { flowSchema } from '../schema.ts';
import { checkCalls } from './calls.ts';
import { checkEdges } from './edges.ts';
import type { Inspection, Problem } from './problem.ts';
import { checkReferences } from './references.ts';

/** Everything wrong with a flow. A node that can never run only warns, unless its kind is unknown. */
export function findProblems(plan: Plan, findPlan: FindPlan): Problem[] {
  const problems: Problem[] = [];
  const report = ({ node, active, kind }: PlanNode, finding: Finding): void => {
    const warning = finding.warning ?? (!active && kind !== undefined);
    problems.push({ ...finding, warning, flowId: plan.flow.id, nodeId: node.id });
  };
  const inspection = { plan, findPlan, report };
  const acyclic = checkEdges(inspection);
  checkNodes(inspection);
  checkTriggers(inspection);
  checkFlowKeys(inspection);
  checkCalls(inspection);
  checkReferences(inspection, acyclic);
  return problems;
}

function checkNodes({ plan, findPlan, report }: Inspection): void {
  for (const planNode of plan.nodes) {
    const { name } = planNode.node;
    if (!name.trim()) report(planNode, { at: ['name'], failure: problemTexts.unnamed() });
    else if (plan.byName.get(name) !== planNode) {
      report(planNode, { at: ['name'], failure: problemTexts.duplicateName({ name }), warning: false });
    }
    for (const finding of planNode.findings) report(planNode, finding);
    for (const finding of planNode.kind?.problems?.(setupOf(planNode, findPlan)) ?? []) report(planNode, finding);
  }
}

/** Every problem belongs to a node, so these go to the first. */
function checkFlowKeys({ plan: { flow, nodes }, report }: Inspection): void {
  const known = Object.keys(flowSchema.shape);
  const [first] = nodes;
  for (const key of Object.keys(flow)) {
    if (!first || known.includes(key)) continue;
    report(first, {
      at: [],
      failure: problemTexts.unknownFlowKey({ key, known: known.join(', ') }),
      warning: true,
    });
  }
}

function checkTriggers({ plan, report }: Inspection): void {
  const [first, ...others] = plan.triggers;
  if (!first) return;
  for (const trigger of others) {
    if (plan.startedBy === 'person' && trigger.kind === first.kind) continue;
    report(trigger, { at: ['kind'], failure: problemTexts.mixedTriggers({ other: first.node.name }) });
  }
  const owners = new Map<string, PlanNode>();
  for (const trigger of plan.startedBy === 'person' ? plan.triggers : []) {
    for (const [index, { name: field }] of trigger.kind.trigger.fields(trigger.config).entries()) {
      const owner = owners.get(field) ?? trigger;
      owners.set(field, owner);
      if (owner === trigger) continue;
      const failure = problemTexts.sharedField({ field, other: owner.node.name });
      report(trigger, { at: ['config', 'fields', index], failure });
    }
  }
}
