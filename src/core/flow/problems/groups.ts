import type { Finding } from '../../engine/kind.ts';
import { defineErrors, type Failure } from '../../failure.ts';
import { limits } from '../../limits.ts';
import { formatTarget, type Target } from '../../references/parse.ts';
import { reachableFrom } from '../graph.ts';
import { groupsAround } from '../groups.ts';
import { argumentsOf } from '../parameters.ts';
import type { FindPlan, PlanNode } from '../plan.ts';
import type { PlacedReference } from '../prepare.ts';
import type { Inspection } from './find.ts';

export const groupProblems = defineErrors('group', {
  empty: ['The group has no members. Drag nodes into its frame.', '分组中没有成员。请把节点拖进它的框内。'],
  notMember: [
    '"{node}" starts or ends the flow, so it cannot be in a group.',
    '“{node}”是工作流的起点或终点，不能放进分组。',
  ],
  tooDeep: ['Groups are nested deeper than the limit of {limit}.', '分组的嵌套层级超过了 {limit} 层的上限。'],
  twoGroups: ['"{node}" is already in the group "{group}".', '“{node}”已在分组“{group}”中。'],
  crossing: [
    'The edge from "{from}" to "{to}" crosses the frame of "{group}". Connect the group itself instead.',
    '从“{from}”到“{to}”的连线穿过了“{group}”的边框。请改为连接分组本身。',
  ],
  usedOutside: [
    '"{caller}" is outside the group "{group}", so it cannot use its member "{node}".',
    '“{caller}”在分组“{group}”之外，不能使用其成员“{node}”。',
  ],
  readOutside: [
    '{reference} points into the group "{group}". From outside, write {correct}.',
    '{reference} 指向分组“{group}”的内部。在分组之外请写成 {correct}。',
  ],
  ownInputs: [
    '{reference} has no value here. A member reads the inputs of its group as {correct}.',
    '{reference} 在这里没有值。成员通过 {correct} 读取所在分组的输入。',
  ],
  noInput: [
    '{reference} has no value: the group "{group}" has no input named "{key}".',
    '{reference} 没有值：分组“{group}”没有名为“{key}”的输入。',
  ],
});

/** Checks that nothing but the group itself leads into or out of its frame. */
export function checkMembers(group: PlanNode, { report }: Inspection): void {
  const at = ['uses'];
  const { name } = group.node;
  if (!group.uses.some(({ step }) => step)) report(group, { at, failure: groupProblems.empty() });
  if (groupsAround(group).length === limits.groupDepth)
    report(group, { at, failure: groupProblems.tooDeep({ limit: limits.groupDepth }), warning: false });
  for (const member of group.uses) {
    const node = member.node.name;
    // A group that holds itself is reported as a cycle of calls.
    if (!member.group) continue;
    if (member.group !== group) {
      report(group, { at, failure: groupProblems.twoGroups({ node, group: member.group.node.name }), warning: false });
      continue;
    }
    // An edge between two groups' members is reported where it starts.
    const edges = [...member.outgoing, ...member.incoming.filter(({ from }) => !from.group)];
    for (const { from, to } of edges.filter((edge) => edge.from.group !== edge.to.group)) {
      const failure = groupProblems.crossing({ from: from.node.name, to: to.node.name, group: name });
      report(from, { at: ['edges'], failure, warning: false });
    }
    const outsider = [...reachableFrom(member.callers, ({ callers, group }) => (group ? [] : callers))].find(
      (caller) => (caller.step || caller.group) && !groupsAround(caller).includes(group),
    );
    if (outsider)
      report(outsider, { at, failure: groupProblems.usedOutside({ caller: outsider.node.name, group: name, node }) });
  }
}

/** A member's read of `caller` needs an input that the group has, or is always passed. */
export function checkGroupInput(
  group: PlanNode,
  { reference, at }: PlacedReference,
  findPlan: FindPlan,
): Finding | undefined {
  const [key] = reference.path;
  if (typeof key !== 'string' || Object.hasOwn(group.node.inputs, key)) return undefined;
  const passed =
    !group.step && group.callers.every((caller) => Object.hasOwn(argumentsOf(group, caller, findPlan), key));
  const failure = groupProblems.noInput({ reference: `{{${formatTarget(reference)}}}`, group: group.node.name, key });
  return passed ? undefined : { at, failure, whenRun: true };
}

/** The right form for a reference to a member, if the reader can see that member through its group. */
export function readFromOutside(
  reference: Target,
  source: PlanNode,
  sees: (group: PlanNode) => boolean,
): Failure | undefined {
  const groups = groupsAround(source);
  const depth = groups.findIndex(sees);
  const group = groups[depth];
  if (!group) return undefined;
  const way = [source, ...groups.slice(0, depth)].map(({ node }) => node.id).reverse();
  const correct = formatTarget({ root: group.node.id, byName: false, path: [...way, ...reference.path] });
  return groupProblems.readOutside({
    reference: `{{${formatTarget(reference)}}}`,
    group: group.node.name,
    correct: `{{${correct}}}`,
  });
}
