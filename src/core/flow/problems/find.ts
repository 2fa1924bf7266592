import type { Finding } from '../../engine/kind.ts';
import type { Failure } from '../../failure.ts';
import { startsWith } from '../../json-path.ts';
import { sameJson } from '../../json.ts';
import { errors as referenceErrors } from '../../references/errors.ts';
import { corrected, withNamesResolved, type Setting } from '../corrections.ts';
import { problemTexts } from '../errors.ts';
import { isTool, setupOf, type FindPlan, type Plan, type PlanNode } from '../plan.ts';
import { flowSchema } from '../schema.ts';
import { checkCalls } from './calls.ts';
import { checkEdges } from './edges.ts';
import { checkEndings } from './endings.ts';
import { gatesOf, type Gates } from './gates.ts';
import { checkReferences } from './references.ts';
import { checkValues } from './values.ts';

/** A check that takes more than the flow, such as a parser. A finding replaces the kind's own at the same place. */
export type OuterCheck = (planNode: PlanNode) => Finding[];

export interface Problem extends Finding {
  flowId: string;
  nodeId: string;
}

/** What every check is handed. */
export interface Inspection {
  plan: Plan;
  findPlan: FindPlan;
  gateOf: Gates;
  report: (node: PlanNode, finding: Finding) => void;
}

/** Everything wrong with a flow. A node that can never run only warns, unless its kind is unknown. */
export function findProblems(plan: Plan, findPlan: FindPlan, outerCheck?: OuterCheck): Problem[] {
  const problems: Problem[] = [];
  const corrections = new Set<string>();
  const gateOf = gatesOf(plan);
  const report = (planNode: PlanNode, { whenRun, ...finding }: Finding): void => {
    if (isUnused(planNode, finding)) return;
    const { node, active, kind, step } = planNode;
    const endsEveryRun =
      step && !planNode.group && gateOf(planNode) === '' && (node.onError ?? 'stopWorkflow') === 'stopWorkflow';
    const warning = finding.warning ?? (whenRun ? !endsEveryRun : !active && kind !== undefined);
    const failure = withCorrection(finding.failure, { plan, findPlan, reader: planNode });
    if (failure !== finding.failure) {
      // Several faults in one pair of braces have one correction.
      const key = JSON.stringify([node.id, finding.at, failure.message, warning]);
      if (corrections.has(key)) return;
      corrections.add(key);
    }
    problems.push({ ...finding, failure, warning, flowId: plan.flow.id, nodeId: node.id });
  };
  const inspection = { plan, findPlan, gateOf, report };
  const acyclic = checkEdges(inspection);
  checkNodes(inspection, outerCheck);
  checkTriggers(inspection);
  checkFlowKeys(inspection);
  checkCalls(inspection);
  checkEndings(inspection);
  checkReferences(inspection, acyclic);
  checkValues(inspection);
  return problems;
}

/** A node keeps its tool block when no agent uses it. That and a kind's unused settings are out of sight and harmless. */
function isUnused(planNode: PlanNode, { at, failure }: Finding): boolean {
  if (failure.code === 'problem.unknownSetting') return false;
  if (at[0] === 'tool') return !isTool(planNode) || planNode.kind?.offers !== undefined;
  return planNode.kind?.unused?.(planNode.config).some((place) => startsWith(at, place)) ?? false;
}

/** Braces that hold a node's name for its id, or another product's form, are told what to write. */
function withCorrection(failure: Failure, setting: Setting): Failure {
  const { code, values } = failure;
  const isWrong = /^(reference\.(malformed|filter|unknownName|syntax)|problem\.unknown(Node|Field))$/.test(code);
  const text = values.text ?? values.reference;
  if (!isWrong || typeof text !== 'string') return failure;
  const correct = corrected(text, setting);
  if (correct === text) return failure;
  const isMisnamed = withNamesResolved(text, setting.plan) !== text;
  return isMisnamed ? problemTexts.misnamed({ reference: text, correct }) : referenceErrors.foreign({ text, correct });
}

function checkNodes({ plan, findPlan, report }: Inspection, outerCheck?: OuterCheck): void {
  for (const planNode of plan.nodes) {
    const { name } = planNode.node;
    if (!name.trim()) report(planNode, { at: ['name'], failure: problemTexts.unnamed() });
    else if (plan.byName.get(name) !== planNode) {
      report(planNode, { at: ['name'], failure: problemTexts.duplicateName({ name }), warning: false });
    }
    for (const finding of planNode.findings) report(planNode, finding);
    const outer = outerCheck?.(planNode) ?? [];
    for (const finding of planNode.kind?.problems?.(setupOf(planNode, findPlan)) ?? [])
      if (!outer.some(({ at }) => sameJson(at, finding.at))) report(planNode, finding);
    for (const finding of outer) report(planNode, finding);
  }
}

/** Every problem belongs to a node, so these go to the first. */
function checkFlowKeys({ plan: { flow, nodes }, report }: Inspection): void {
  const known = Object.keys(flowSchema.shape);
  const [first] = nodes;
  for (const key of Object.keys(flow)) {
    if (!first || known.includes(key)) continue;
    const failure = problemTexts.unknownFlowKey({ key, known: known.join(', ') });
    report(first, { at: [], failure, warning: true });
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
