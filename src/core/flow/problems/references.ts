import type { Finding } from '../../engine/kind.ts';
import type { Failure } from '../../failure.ts';
import { valueAt } from '../../json-path.ts';
import { toText, type Path } from '../../json.ts';
import { errors as referenceErrors } from '../../references/errors.ts';
import { formatTarget, reads, type Reference, type Target, quote } from '../../references/parse.ts';
import { listNames } from '../../references/resolve.ts';
import { mayLack, targetOf } from '../../references/target.ts';
import { readsLikeFilter } from '../../references/version-one.ts';
import { corrected } from '../corrections.ts';
import { problemTexts, typeNames } from '../errors.ts';
import { type Slot, fileParts } from '../json-schema.ts';
import { originsOf } from '../origins.ts';
import { isUnknown, declaredOutputs, stepsBehind, type FindPlan, type PlanNode } from '../plan.ts';
import type { PlacedReference } from '../prepare.ts';
import { callersWithout } from './calls.ts';
import type { Inspection } from './find.ts';
import { checkGroupInput, groupProblems, readFromOutside } from './groups.ts';

const ownRoots = ['inputs', 'caller', 'credentials'] as const;

/** With a cycle in the graph, "upstream" has no meaning, so that check is left out. */
export function checkReferences(inspection: Inspection, acyclic: boolean): void {
  const outputs = outputsByName(inspection.findPlan);
  for (const planNode of inspection.plan.nodes) {
    let refused: string | undefined;
    for (const placed of planNode.references) {
      const { reference, at } = placed;
      const { inner } = reference;
      if (inner && (reads(reference, 'credentials') || isUnknown(reference, inspection.plan))) {
        // One wrong word, such as a name with a hyphen, can make several unknown names.
        const place = JSON.stringify([at, inner.source]);
        if (refused !== place) inspection.report(planNode, { at, failure: unreadable(reference, inner.source) });
        refused = place;
        continue;
      }
      if (inner?.global && !inspection.plan.nodeOf(reference)) continue;
      const finding =
        reads(reference, 'inputs') || reads(reference, 'caller')
          ? checkOwnValue(planNode, placed, inspection)
          : checkNodeValue(planNode, placed, inspection, acyclic, outputs);
      if (finding) inspection.report(planNode, finding);
      if (readsLikeFilter(reference.fallback)) checkFallback(planNode, placed, inspection);
    }
    // Braces that name nothing in the flow are left alone: some APIs take a placeholder as a key.
    for (const { reference, at } of planNode.inKeys)
      if (inspection.plan.nodeOf(reference) || ownRoots.some((root) => reads(reference, root)))
        inspection.report(planNode, { at, failure: referenceErrors.inKey({ reference: quote(reference) }) });
  }
}

function unreadable(reference: Reference, text: string): Failure {
  if (reads(reference, 'credentials')) return referenceErrors.credentialForm({ example: '{{credentials.NAME}}' });
  if (reference.byName) return problemTexts.unknownNode({ reference: quote(reference), node: reference.root });
  return referenceErrors.unknownName({ text, name: reference.root, example: "$('Name')" });
}

/** Version 1 took a filter for a fallback, and the migration writes that in double quotes. */
function checkFallback(planNode: PlanNode, { reference, at }: PlacedReference, { report }: Inspection): void {
  const text = toText(valueAt(planNode.node, at)).slice(reference.start, reference.end);
  if (!/"\s*\}\}$/.test(text)) return;
  report(planNode, {
    at,
    failure: referenceErrors.filterLike({ text, fallback: toText(reference.fallback) }),
    warning: true,
  });
}

/** The parts of a node's output, the error of a handled failure included; undefined when only a run can tell. */
export function outputsOf(planNode: PlanNode, findPlan: FindPlan): Slot[] | undefined {
  const slots = declaredOutputs(planNode, findPlan);
  const mayFail = (planNode.node.onError ?? 'stopWorkflow') !== 'stopWorkflow' || !planNode.step;
  return slots && mayFail
    ? [...slots, { name: 'error', type: 'object', fields: [{ name: 'message', type: 'text' }] }]
    : slots;
}

type Outputs = (source: PlanNode) => Map<string, Slot> | undefined;

/** Worked out once for each node, however many references ask. */
function outputsByName(findPlan: FindPlan): Outputs {
  const known = new Map<PlanNode, Map<string, Slot> | undefined>();
  return (source) => {
    if (!known.has(source)) {
      const slots = outputsOf(source, findPlan);
      known.set(source, slots && new Map(slots.map((slot) => [slot.name, slot])));
    }
    return known.get(source);
  };
}

function checkOwnValue(
  planNode: PlanNode,
  { reference, at }: PlacedReference,
  { findPlan }: Inspection,
): Finding | undefined {
  if (!planNode.active) return undefined;
  if (mayLack(reference, 0)) return checkOptionalValue(planNode, { reference, at }, findPlan);
  const { node, step } = planNode;
  const [key] = reference.path;
  const lacks = typeof key === 'string' && (at[0] === 'inputs' || !Object.hasOwn(node.inputs, key));
  if (planNode.group && step && at[0] !== 'tool') {
    if (reads(reference, 'caller')) return checkGroupInput(planNode.group, { reference, at }, findPlan);
    const correct = `{{${formatTarget({ ...reference, root: 'caller' })}}}`;
    if (lacks) return { at, failure: groupProblems.ownInputs({ reference: quote(reference), correct }) };
  }
  if (reads(reference, 'caller') || at[0] === 'inputs') {
    if (step && at[0] !== 'tool') return { at, failure: problemTexts.noCaller({ reference: quote(reference) }) };
    if (reads(reference, 'caller') || typeof key !== 'string') return undefined;
    const [caller] = callersWithout(key, planNode, findPlan);
    const failure = caller && problemTexts.notPassed({ reference: quote(reference), caller: caller.node.name, key });
    return failure && { at, failure, warning: true };
  }
  if (typeof key !== 'string' || Object.hasOwn(node.inputs, key)) return undefined;
  const passed = !step && at[0] !== 'tool' && callersWithout(key, planNode, findPlan).length === 0;
  return passed ? undefined : { at, failure: problemTexts.missingInput({ input: key }), warning: true };
}

/**
 * A fallback hides a wrong name, as in `{{inputs.prev.cursor ?? null}}`, which would fetch the first page in every
 * round. A body or a member with only one caller can never be given that value.
 */
function checkOptionalValue(planNode: PlanNode, placed: PlacedReference, findPlan: FindPlan): Finding | undefined {
  const { reference, at } = placed;
  const { node, step, group, callers } = planNode;
  const [key] = reference.path;
  if (typeof key !== 'string' || at[0] === 'tool' || callers.length + Number(step) !== 1) return undefined;
  const isOwn = reads(reference, 'inputs');
  if (isOwn && at[0] !== 'inputs' && Object.hasOwn(node.inputs, key)) return undefined;
  let failure: Failure | undefined;
  if (group && step && isOwn) {
    const correct = quote({ ...reference, root: 'caller' });
    failure = groupProblems.ownInputs({ reference: quote(reference), correct });
  } else if (group && step && group.callers.length + Number(group.step) === 1) {
    failure = checkGroupInput(group, placed, findPlan)?.failure;
  } else if (isOwn) {
    const loop = callersWithout(key, planNode, findPlan).find(({ kind }) => kind?.uses === 'body');
    failure = loop && problemTexts.notPassed({ reference: quote(reference), caller: loop.node.name, key });
  }
  return failure && { at, failure, warning: true };
}

function checkNodeValue(
  planNode: PlanNode,
  placed: PlacedReference,
  { plan, findPlan }: Inspection,
  acyclic: boolean,
  outputs: Outputs,
): Finding | undefined {
  const { reference, at } = placed;
  const source = plan.nodeOf(reference);
  if (!source) return { at, failure: problemTexts.unknownNode({ reference: quote(reference), node: reference.root }) };
  const node = source.node.name;
  const inSight = bodyInSight(planNode, at);
  const unconnected =
    acyclic &&
    !inSight.includes(source) &&
    stepsThatResolve(planNode, placed, findPlan).find((step) => !plan.visibility.sees(step, source));
  if (unconnected)
    return {
      at,
      failure:
        readFromOutside(
          reference,
          source,
          (group) => inSight.includes(group) || plan.visibility.sees(unconnected, group),
        ) ??
        readOfBody(reference, source, findPlan) ??
        problemTexts.notUpstream({ reference: quote(reference), node, step: unconnected.node.name }),
    };

  const foreign = readAsInN8n(planNode, placed, { plan, findPlan });
  if (foreign) return foreign;
  if (reference.path.length === 0 || reference.fallback !== undefined) return undefined;
  const missingIn = (giver: PlanNode, target: Target): Failure | undefined => {
    const slots = outputs(giver);
    return slots && missingPart(reference, target, giver.node.name, slots);
  };
  const origins = source.kind?.handsOn ? originsOf(plan, findPlan, planNode, placed) : [];
  const failure =
    missingIn(source, reference) ??
    origins
      .map(({ node: giver, path }) => missingIn(giver, { root: giver.node.id, byName: false, path }))
      .find(Boolean);
  return failure && { at, failure, warning: true };
}

/** No edge can lead from a loop's body, so the usual advice to connect it would be wrong. */
function readOfBody(reference: Reference, source: PlanNode, findPlan: FindPlan): Failure | undefined {
  const loop = source.step ? undefined : source.callers.find(({ kind }) => kind?.uses === 'body');
  const [output] = (loop && declaredOutputs(loop, findPlan)) ?? [];
  if (!loop || !output) return undefined;
  const example = `{{${formatTarget(targetOf(loop.node, [output.name]))}}}`;
  return referenceErrors.inBody({ reference: quote(reference), loop: loop.node.name, example });
}

/** n8n's `$('Name').item.json` and `$('Name').first().json` are valid JavaScript, so nothing else refuses them. */
function readAsInN8n(
  reader: PlanNode,
  { reference, at }: PlacedReference,
  { plan, findPlan }: Pick<Inspection, 'plan' | 'findPlan'>,
): Finding | undefined {
  const { byName, path, inner } = reference;
  const isItem = path[0] === 'item' && path[1] === 'json';
  if (!byName || !(isItem || (path.length === 0 && inner?.source.includes(').first().json')))) return undefined;
  const text = inner?.source ?? quote(reference);
  const correct = corrected(text, { plan, findPlan, reader });
  // An output may truly have a field `item`, but never a method `first`.
  const source = plan.nodeOf(reference);
  const isDeclared = source && declaredOutputs(source, findPlan)?.some(({ name }) => name === 'item');
  if (correct === text || (isItem && isDeclared)) return undefined;
  return { at, failure: referenceErrors.foreign({ text, correct }), ...(isItem && { warning: true }) };
}

/** Follows the target that a reference comes to read, for as far as the output is declared. */
function missingPart(
  reference: Reference,
  target: Target,
  node: string,
  outputs: Map<string, Slot>,
): Failure | undefined {
  let slot: Omit<Slot, 'name'> | undefined;
  for (const [depth, key] of target.path.entries()) {
    const facts = (): { reference: string; key: string | number } => ({ reference: quote(reference), key });
    if (slot?.type === 'file') slot = { type: 'object', fields: fileParts };
    const type = slot?.type ?? 'object';
    if (type !== 'object') {
      if (
        (key === 'length' && type !== 'boolean') ||
        ((type === 'array' || type === 'files' || (type === 'text' && reference.inner)) && /^\d+$/.test(String(key)))
      )
        return undefined;
      const place = formatTarget({ ...target, path: target.path.slice(0, depth) });
      return problemTexts.noParts({ ...facts(), place, type: typeNames[type]() });
    }
    const parts: Map<string, Slot> = slot ? new Map(slot.fields?.map((field) => [field.name, field])) : outputs;
    const part = parts.get(String(key));
    if (!part && (mayLack(reference, depth) || (slot && (slot.open || parts.size === 0)))) return undefined;
    if (!part) {
      const place = [node, ...target.path.slice(0, depth)].join(' › ');
      return problemTexts.unknownField({ ...facts(), node: place, fields: listNames(parts.keys()) || '—' });
    }
    slot = part;
  }
  return undefined;
}

/** The body that a setting can read, because its kind reads that setting after calling the body. */
export function bodyInSight({ kind, uses }: PlanNode, [part, key]: Path): PlanNode[] {
  return part === 'config' && kind?.uses === 'body' && kind.evaluatesLater?.includes(String(key)) ? uses : [];
}

/** The steps during which a reference may be resolved. A caller whose argument replaces it never does. */
function stepsThatResolve(planNode: PlanNode, { at }: PlacedReference, findPlan: FindPlan): PlanNode[] {
  const own = planNode.step && at[0] !== 'tool' ? [planNode] : [];
  if (planNode.callers.length === 0) return own;
  const callers = at[0] === 'inputs' ? callersWithout(String(at[1]), planNode, findPlan) : planNode.callers;
  return [...own, ...callers.flatMap(stepsBehind)];
}
