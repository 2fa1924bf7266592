import type { Finding } from '../../engine/kind.ts';
import { formatTarget, reads, type Reference } from '../../references/parse.ts';
import { problemTexts } from '../errors.ts';
import type { Slot } from '../json-schema.ts';
import { settingOf, stepsBehind, type FindPlan, type PlanNode } from '../plan.ts';
import type { PlacedReference } from '../prepare.ts';
import { argumentNames } from './calls.ts';
import type { Inspection } from './problem.ts';

/** With a cycle in the graph, "upstream" has no meaning, so that check is left out. */
export function checkReferences(inspection: Inspection, acyclic: boolean): void {
  for (const planNode of inspection.plan.nodes) {
    for (const placed of planNode.references) {
      const finding =
        reads(placed.reference, 'inputs') || reads(placed.reference, 'caller')
          ? checkOwnValue(planNode, placed, inspection)
          : checkNodeValue(planNode, placed, inspection, acyclic);
      if (finding) inspection.report(planNode, finding);
    }
  }
}

/** The parts of a node's output, the error of a handled failure included; undefined when only a run can tell. */
export function outputsOf(planNode: PlanNode, findPlan: FindPlan): Slot[] | undefined {
  const slots = planNode.kind?.outputs?.(settingOf(planNode, findPlan));
  const mayFail = (planNode.node.onError ?? 'stopWorkflow') !== 'stopWorkflow' || !planNode.step;
  return slots && mayFail
    ? [...slots, { name: 'error', type: 'object', fields: [{ name: 'message', type: 'text' }] }]
    : slots;
}

function quote(reference: Reference): string {
  return `{{${formatTarget(reference)}}}`;
}

function checkOwnValue(
  planNode: PlanNode,
  { reference, at }: PlacedReference,
  { findPlan }: Inspection,
): Finding | undefined {
  if (reference.fallback !== undefined || !planNode.active) return undefined;
  const { node, step, callers } = planNode;
  if (reads(reference, 'caller') || at[0] === 'inputs') {
    return step && at[0] !== 'tool'
      ? { at, failure: problemTexts.noCaller({ reference: quote(reference) }) }
      : undefined;
  }
  const [key] = reference.path;
  if (typeof key !== 'string' || Object.hasOwn(node.inputs, key)) return undefined;
  const passed =
    !step && at[0] !== 'tool' && callers.every((caller) => argumentNames(planNode, caller, findPlan).includes(key));
  return passed ? undefined : { at, failure: problemTexts.missingInput({ input: key }), warning: true };
}

function checkNodeValue(
  planNode: PlanNode,
  placed: PlacedReference,
  { plan, findPlan }: Inspection,
  acyclic: boolean,
): Finding | undefined {
  const { reference, at } = placed;
  const source = plan.nodeOf(reference);
  if (!source) return { at, failure: problemTexts.unknownNode({ reference: quote(reference), node: reference.root }) };
  const node = source.node.name;
  const blind =
    acyclic && stepsThatResolve(planNode, placed, findPlan).find((step) => !plan.visibility.sees(step, source));
  if (blind)
    return { at, failure: problemTexts.notUpstream({ reference: quote(reference), node, step: blind.node.name }) };

  const [key] = reference.path;
  const outputs = key === undefined || reference.fallback !== undefined ? undefined : outputsOf(source, findPlan);
  if (!outputs || outputs.some(({ name }) => name === String(key))) return undefined;
  const fields = outputs.map(({ name }) => name).join(', ') || '—';
  return {
    at,
    failure: problemTexts.unknownField({ reference: quote(reference), node, key: key!, fields }),
    warning: true,
  };
}

/** The steps during which a reference may be resolved. A caller whose argument replaces it never does. */
function stepsThatResolve(planNode: PlanNode, { at }: PlacedReference, findPlan: FindPlan): PlanNode[] {
  const own = planNode.step && at[0] !== 'tool' ? [planNode] : [];
  if (planNode.callers.length === 0) return own;
  const callers = planNode.callers.filter(
    (caller) => at[0] !== 'inputs' || !argumentNames(planNode, caller, findPlan).includes(String(at[1])),
  );
  return [...own, ...callers.flatMap(stepsBehind)];
}
