import type { Finding } from '../../engine/kind.ts';
import { defineErrors, type Failure } from '../../failure.ts';
import type { Path } from '../../json.ts';
import { quote, type Reference } from '../../references/parse.ts';
import { wholeReference } from '../../references/resolve.ts';
import { mayLack } from '../../references/target.ts';
import { Guards } from '../edits/cut.ts';
import { typeNames } from '../errors.ts';
import type { Slot } from '../json-schema.ts';
import { setupOf, type PlanNode } from '../plan.ts';
import { resourcesOf } from '../resources.ts';
import type { FieldType } from '../types.ts';
import type { Inspection } from './find.ts';

const errors = defineErrors('value', {
  wrongType: [
    '{reference} is {given}, but "{input}" needs {wanted}.',
    '{reference} 是{given}，但“{input}”需要{wanted}。',
  ],
  noSize: [
    '{reference} is {given}, which has no size to compare. Compare a number or a date, such as one of its fields or a list’s length.',
    '{reference} 是{given}，无法比较大小。请比较数字或日期，例如它的某个字段或列表的 length。',
  ],
  noReturn: [
    'This code has no return, so {reference} in "{reader}" gets nothing. Return the result.',
    '这段代码没有 return，因此“{reader}”中的 {reference} 得不到任何值。请返回结果。',
  ],
  emptyPrompt: [
    'This is empty, but it is the whole prompt of "{reader}". Write the text here.',
    '这里是空的，但它是“{reader}”的全部提示词。请在此填写文本。',
  ],
  otherBranch: [
    '{reference} and {other} are on different branches of "{fork}", so one of them never has a value. Join the branches with an Aggregator, or add fallbacks.',
    '{reference} 和 {other} 位于“{fork}”的不同分支，其中总有一个没有值。请用聚合器汇合这些分支，或加上备用值。',
  ],
  afterFailure: [
    '{reference} has no value here: this step runs only when "{node}" has failed, which then gives only error.message.',
    '{reference} 在这里没有值：此步骤只在“{node}”失败后运行，那时它只提供 error.message。',
  ],
});

/** No value of these types converts to another, except to text. */
const rigidTypes: readonly FieldType[] = ['object', 'array', 'boolean'];

/** Warns of references that are well formed and upstream, and still cannot give a step what it needs. */
export function checkValues(inspection: Inspection): void {
  const { plan, report } = inspection;
  // Working out the guards takes a pass over the flow, which one without branches can skip.
  const guards = plan.flow.edges.some(({ port }) => port !== undefined) ? new Guards(plan) : undefined;
  for (const planNode of plan.nodes) {
    if (!planNode.step || planNode.references.length === 0) continue;
    const findings = [
      ...typeFindings(planNode, inspection),
      ...sizeFindings(planNode, inspection),
      ...(guards ? branchFindings(planNode, guards, inspection) : []),
    ];
    for (const finding of findings) report(planNode, { ...finding, warning: true });
  }
  checkEmptyOutputs(inspection);
}

function sizeFindings({ kind, config }: PlanNode, inspection: Inspection): Finding[] {
  return (kind?.measures?.(config) ?? []).flatMap(({ at, template }) => {
    const whole = wholeReference(template.tree);
    const given = whole && whole.fallback === undefined && declaredType(whole, inspection);
    if (!whole || !given || !rigidTypes.includes(given)) return [];
    return { at, failure: errors.noSize({ reference: quote(whole), given: typeNames[given]() }) };
  });
}

/** Warns once at each setting that leaves an output empty, if a step relies on that output. */
function checkEmptyOutputs({ plan, report }: Inspection): void {
  const empty = new Map<PlanNode | undefined, Path>();
  for (const planNode of plan.nodes) {
    const at = planNode.kind?.emptiedBy?.(planNode.config);
    if (at) empty.set(planNode, at);
  }
  for (const reader of empty.size > 0 ? plan.nodes.filter(({ step }) => step) : []) {
    const asksModel = resourcesOf(reader).model !== undefined;
    const prompt = asksModel ? reader.inputs.find(([name]) => name === 'prompt')?.[1] : undefined;
    for (const { reference } of reader.references) {
      const source = plan.nodeOf(reference);
      const at = empty.get(source);
      if (!source || !at || reference.inner || reference.fallback !== undefined || reference.path[0] === 'error')
        continue;
      const isScript = source.kind?.scripts !== undefined;
      const isPrompt = prompt && wholeReference(prompt.tree) === reference && reference.path.length > 0;
      if (!isScript && !isPrompt) continue;
      const facts = { reference: quote(reference), reader: reader.node.name };
      report(source, { at, failure: isScript ? errors.noReturn(facts) : errors.emptyPrompt(facts), warning: true });
      empty.delete(source);
    }
  }
}

function typeFindings(planNode: PlanNode, inspection: Inspection): Finding[] {
  const slots = planNode.kind?.inputs?.(setupOf(planNode, inspection.findPlan)) ?? [];
  return slots.flatMap(({ name: input, type: wanted = 'text' }) => {
    const template = wanted === 'text' ? undefined : planNode.inputs.find(([name]) => name === input)?.[1];
    const whole = template && wholeReference(template.tree);
    const given = whole && declaredType(whole, inspection);
    if (!whole || !given || given === wanted || !rigidTypes.includes(given)) return [];
    const facts = { reference: quote(whole), input, given: typeNames[given](), wanted: typeNames[wanted]() };
    return { at: ['inputs', input], failure: errors.wrongType(facts) };
  });
}

function declaredType(reference: Reference, { plan, findPlan }: Inspection): FieldType | undefined {
  const source = plan.nodeOf(reference);
  const fields = source?.kind?.outputs?.(setupOf(source, findPlan));
  let slot: Omit<Slot, 'name'> | undefined = fields && { type: 'object', fields };
  for (const key of reference.path) slot = slot?.fields?.find(({ name }) => name === key);
  return slot?.type;
}

function branchFindings(planNode: PlanNode, guards: Guards, { plan }: Inspection): Finding[] {
  const own = guards.ofNode(planNode);
  /** For each fork, the first reference to a step behind it, and that step's port. */
  const firstBehind = new Map<PlanNode, { reference: Reference; port: string | null }>();

  function faultOf(reference: Reference, source: PlanNode): Failure | undefined {
    const followsFailure = typeof own === 'object' && own.node === source && own.port === 'error';
    if (followsFailure && (reference.path[0] ?? 'error') !== 'error' && !mayLack(reference, 0))
      return errors.afterFailure({ reference: quote(reference), node: source.node.name });
    const guard = guards.ofNode(source);
    if (typeof guard !== 'object' || guard.port === undefined) return undefined;
    const first = firstBehind.get(guard.node) ?? { reference, port: guard.port };
    firstBehind.set(guard.node, first);
    if (first.port === guard.port) return undefined;
    const fork = guard.node.node.name;
    return errors.otherBranch({ reference: quote(first.reference), other: quote(reference), fork });
  }

  return planNode.references.flatMap(({ reference, at }) => {
    // An expression, a branching's rules and a tool's description need not read all that they name.
    const isSureRead = at[0] === 'inputs' || (at[0] === 'config' && !planNode.kind?.branching);
    const source = isSureRead && !reference.inner && reference.fallback === undefined && plan.nodeOf(reference);
    const failure = source && source.step && faultOf(reference, source);
    return failure ? { at, failure } : [];
  });
}
