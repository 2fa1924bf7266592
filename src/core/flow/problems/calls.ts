import type { NodeKind } from '../../engine/kind.ts';
import { own } from '../../json.ts';
import { problemTexts } from '../errors.ts';
import { findCycle, sortTopologically } from '../graph.ts';
import { isGroup } from '../groups.ts';
import { propertiesOf } from '../json-schema.ts';
import { argumentsOf } from '../parameters.ts';
import { isTool, setupOf, type FindPlan, type PlanNode } from '../plan.ts';
import { describeCycle } from './edges.ts';
import type { Inspection } from './find.ts';
import { checkMembers, groupProblems } from './groups.ts';
import { checkValuesAreRead } from './inputs.ts';
import { schemaFindings } from './schema.ts';

const toolNamePattern = /^[A-Za-z]\w{0,63}$/;

/** Checks who uses whom, the tool blocks, and that each role leaves no required input empty. */
export function checkCalls(inspection: Inspection): void {
  const { plan, report } = inspection;
  const order = sortTopologically(plan.nodes, ({ uses }) => uses);
  const groups = plan.nodes.filter(isGroup);
  const cycle = findCycle(plan.nodes, order, (used) => [
    ...used.callers,
    ...groups.filter(({ uses }) => uses.includes(used)),
  ]);
  if (cycle) report(cycle[0], { at: ['uses'], failure: problemTexts.callCycle({ nodes: describeCycle(cycle) }) });

  const tools = plan.nodes.filter((planNode) => isTool(planNode) && !planNode.kind?.offers);
  const counts = new Map<string | undefined, number>();
  for (const { node } of tools) counts.set(node.tool?.name, (counts.get(node.tool?.name) ?? 0) + 1);
  for (const tool of tools) checkTool(tool, (counts.get(tool.node.tool?.name) ?? 0) > 1, inspection);
  for (const planNode of plan.nodes) {
    checkUses(planNode, inspection);
    if (planNode.node.tool?.result === 'handoff' && planNode.kind && planNode.kind.uses !== 'tools')
      report(planNode, { at: ['tool', 'result'], failure: problemTexts.notAnAgent() });
    if (planNode.kind?.uses === 'members') checkMembers(planNode, inspection);
    checkInputs(planNode, inspection);
    checkValuesAreRead(planNode, inspection);
    const isOnlyTool =
      !planNode.step && isTool(planNode) && planNode.callers.every(({ kind }) => kind?.uses !== 'body');
    if (isOnlyTool && planNode.node.retry?.times)
      report(planNode, { at: ['retry'], failure: problemTexts.idleRetry(), warning: true });
  }
}

/** Whether a kind of node can be an agent's tool, a loop's body or a group's member. */
export function isCallable({ kind }: Pick<PlanNode, 'kind'>, as: NonNullable<NodeKind['uses']>): boolean {
  return !(kind?.trigger || kind?.ending || (kind?.inert && as !== 'members') || (kind?.offers && as === 'body'));
}

/** The names that `caller` passes to a node. */
export function argumentNames(planNode: PlanNode, caller: PlanNode, findPlan: FindPlan): string[] {
  return Object.keys(argumentsOf(planNode, caller, findPlan));
}

/** The callers that pass a node no argument of this name. */
export function callersWithout(name: string, planNode: PlanNode, findPlan: FindPlan): PlanNode[] {
  return planNode.callers.filter((caller) => !Object.hasOwn(argumentsOf(planNode, caller, findPlan), name));
}

function checkUses(planNode: PlanNode, { report }: Inspection): void {
  const { kind, uses, step } = planNode;
  if (!kind) return;
  if (kind.offers && step) report(planNode, { at: ['kind'], failure: problemTexts.onlyTool() });
  if (kind.uses === 'body' && uses.length !== 1) report(planNode, { at: ['uses'], failure: problemTexts.oneBody() });
  for (const used of uses) {
    if (!kind.uses) return report(planNode, { at: ['uses'], failure: problemTexts.cannotCall() });
    if (isCallable(used, kind.uses)) continue;
    const refusal = kind.uses === 'members' ? groupProblems.notMember : problemTexts.notCallable;
    report(planNode, { at: ['uses'], failure: refusal({ node: used.node.name }) });
  }
}

function checkTool(planNode: PlanNode, duplicate: boolean, { report }: Inspection): void {
  const { name = '', description = '', parameters } = planNode.node.tool ?? {};
  const at = ['tool', 'name'];
  if (!name) report(planNode, { at, failure: problemTexts.toolUnnamed() });
  else if (!toolNamePattern.test(name)) report(planNode, { at, failure: problemTexts.toolName({ name }) });
  else if (duplicate) report(planNode, { at, failure: problemTexts.duplicateTool({ name }) });
  const speaker = name === 'hand_back' && planNode.callers.find(({ node }) => node.tool?.result === 'handoff');
  if (speaker) report(planNode, { at, failure: problemTexts.handBackTaken({ agent: speaker.node.name }) });
  if (!description.trim()) report(planNode, { at: ['tool', 'description'], failure: problemTexts.toolDescription() });

  if (!parameters) {
    if (planNode.kind?.needsParameters)
      report(planNode, { at: ['tool', 'parameters'], failure: problemTexts.needsParameters() });
    return;
  }
  const findings =
    (parameters.type ?? 'object') === 'object'
      ? schemaFindings({ ...parameters, type: 'object' }, ['tool', 'parameters'])
      : [{ at: ['tool', 'parameters'], failure: problemTexts.badParameters() }];
  for (const finding of findings) report(planNode, finding);
  for (const [input] of planNode.step ? [] : planNode.inputs) {
    if (!Object.hasOwn(propertiesOf(parameters), input)) continue;
    report(planNode, { at: ['inputs', input], failure: problemTexts.fixedAndParameter({ input }) });
  }
}

function checkInputs(planNode: PlanNode, { findPlan, report }: Inspection): void {
  const { kind, node, step } = planNode;
  for (const { name, required, default: fallback } of kind?.inputs?.(setupOf(planNode, findPlan)) ?? []) {
    if (!required || fallback !== undefined || (own(node.inputs, name) ?? '') !== '') continue;
    if (!step && (node.tool?.result === 'handoff' || callersWithout(name, planNode, findPlan).length === 0)) continue;
    const failure = problemTexts.missingInput({ input: name });
    report(planNode, { at: ['inputs', name], failure, warning: kind?.borrowsInputs });
  }
}
