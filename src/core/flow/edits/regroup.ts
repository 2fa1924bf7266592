import type { Kinds } from '../../engine/kind.ts';
import { defineErrors } from '../../failure.ts';
import { wholeReference } from '../../references/resolve.ts';
import { formatTarget, reads, targetOf, type Reference, type Target } from '../../references/target.ts';
import { reachableFrom } from '../graph.ts';
import { calledBy, groupsAround, isGroup } from '../groups.ts';
import { askedInputs } from '../parameters.ts';
import { declaredOutputs, Plan, type PlanEdge, type PlanNode } from '../plan.ts';
import type { Plans } from '../plans.ts';
import { argumentNames, isCallable } from '../problems/calls.ts';
import { groupProblems } from '../problems/groups.ts';
import type { Edge, Flow, FlowNode } from '../types.ts';
import { distinct, newEdge } from './connect.ts';
import { findCut, Guards, refuse } from './cut.ts';
import { findHomes, withDocked } from './docking.ts';
import { errors as editErrors } from './errors.ts';
import { portsOf } from './ports.ts';
import { rewriteReferences } from './rename.ts';

const errors = defineErrors('edit.group', {
  readWhole: [
    '"{node}" reads the whole output of "{group}", which would change its shape.',
    '“{node}”读取了“{group}”的整个输出，而它的结构会因此改变。',
  ],
  called: [
    '"{group}" is the body or a tool of "{node}", which takes its output as a whole.',
    '“{group}”是“{node}”的循环体或工具，它的整个输出都会交给后者。',
  ],
  settings: [
    'The retries, error handling or approval of "{group}" would be lost. Remove them first.',
    '“{group}”的重试、错误处理或审批设置会丢失。请先移除它们。',
  ],
  input: [
    '"{node}" reads {reference}, which only the group "{group}" gives. Write the value there first.',
    '“{node}”读取了 {reference}，该值只有分组“{group}”才能提供。请先把值直接写在那里。',
  ],
  port: [
    'The edge from "{from}" to "{to}" leaves from a port, which a frame cannot pass on. Move both, or delete that edge first.',
    '从“{from}”到“{to}”的连线从分支端口连出，无法穿过分组边框。请同时移动两者，或先删除这条连线。',
  ],
  between: [
    'That would make a cycle: another node runs between "{node}" and the group. Move that one too.',
    '这样会形成环：“{node}”和分组之间还有别的节点。请把它一起移动。',
  ],
});

const idOf = ({ node }: PlanNode): string => node.id;

/** Makes the steps a group, which is `frame`. Throws with the reason where the result could run differently. */
export function groupNodes(plan: Plan, kinds: Kinds, ids: readonly string[], frame: FlowNode): Flow {
  const { inside, steps, entries, entering, leaving, guard, guards, join } = findCut(plan, ids);
  const parent = steps[0]?.group;
  if (parent) checkShapeIsFree(plan, parent);
  // With its edge from outside gone, an entry must still run whenever it did.
  const odd = entries.find(({ incoming, node }) => {
    const inner = incoming.filter(({ from }) => inside.has(from));
    return inner.length > 0 && node.join !== 'all' && guards.ofEdges(inner) !== guard;
  });
  if (odd) refuse(editErrors.extractBranch({ node: odd.node.name }));

  const outerReads = plan.nodes.flatMap((reader) => (inside.has(reader) ? [] : reader.references));
  const tools = outerReads
    .flatMap(({ reference }) => plan.nodeOf(reference) ?? [])
    .filter((source) => inside.has(source) && !source.step);
  const ofParent = [...inside].filter(({ group }) => parent && group === parent);
  const members = new Set([...steps, ...ofParent, ...tools.filter(({ group }) => !group)].map(idOf));
  const inputs = handedOn(parent ? inputsReadBy(steps, parent) : []);
  const nodes = plan.flow.nodes.map((node) =>
    node === parent?.node ? { ...node, uses: [...node.uses.filter((id) => !members.has(id)), frame.id] } : node,
  );
  const edges = [
    ...plan.flow.edges.filter(({ from, to }) => members.has(from) === members.has(to)),
    ...entering.map(({ from, port }) => newEdge(idOf(from), frame.id, port)),
    ...leaving.map(({ to }) => newEdge(frame.id, idOf(to), undefined)),
  ];
  const group = { ...frame, inputs, uses: [...members], ...(join && { join }) };
  return withReadersFollowing(plan, kinds, { ...plan.flow, nodes: [...nodes, group], edges: distinct(edges) });
}

/**
 * Puts `frame` between a body and its caller, and hands the body what it was passed. Each result of the body is then
 * one level down, under its id, and those who read one follow it there.
 */
export function wrapBody({ main, kinds, findPlan }: Plans, body: PlanNode, frame: FlowNode): Flow {
  const { id } = body.node;
  const handlesFailure = (body.node.onError ?? 'stopWorkflow') !== 'stopWorkflow';
  const below = (target: Target, depth: number): Target | string => memberIn(target, depth, id, handlesFailure);
  const fromCaller = (target: Reference): Target | string => {
    const handed = { ...target, root: 'caller' };
    if (target.path[0] !== 'previous') return handed;
    if (target.path.length > 1 || handlesFailure) return below(handed, 1);
    // The first round has no previous result.
    const previous = formatTarget({ ...handed, path: ['previous', id] });
    if (target.fallback !== undefined) return previous;
    return target.inner ? `(${previous} ?? null)` : `${previous} ?? null`;
  };

  const follow = (reference: Reference): Target | string | undefined => {
    const found = sourceOf(main, reference);
    if (found?.source === body) {
      const root = reference.inner?.locals.has(frame.id) ? { root: frame.name, byName: true } : targetOf(frame);
      return below({ ...reference, ...root, path: reference.path }, 0);
    }
    if (!found || !body.callers.includes(found.source)) return undefined;
    const { source: loop, depth } = found;
    const rest = reference.path.slice(depth);
    const handover = rest.length > 0 ? loop.kind?.handsOn?.(loop.config, rest) : undefined;
    if (!handover) return undefined;
    const isList = declaredOutputs(loop, findPlan)?.some(({ name, type }) => name === rest[0] && type === 'array');
    if (!isList || rest.length > 1) return below(reference, reference.path.length - handover.path.length);
    return `${formatTarget(reference)}.map(each => ${sourceText(below({ root: 'each', byName: false, path: [] }, 0))})`;
  };

  const passed = body.callers.flatMap((caller) => argumentNames(body, caller, findPlan));
  const asked = askedInputs({ ...body, references: body.references.filter(({ at }) => at[0] !== 'inputs') }, findPlan);
  const wanted = passed
    .filter((name) => body.kind?.scripts?.(body.config).length || asked.some((slot) => slot.name === name))
    .map((name): [string, string] => [name, `{{${formatTarget({ root: 'inputs', byName: false, path: [name] })}}}`]);
  const { onError, ...member } = rewriteReferences(
    { ...body.node, position: undefined, inputs: { ...body.node.inputs, ...Object.fromEntries(wanted) } },
    kinds,
    (reference, [part]) => (part === 'inputs' && reads(reference, 'inputs') ? fromCaller(reference) : undefined),
  );
  const inputs = handedOn(body.callers.flatMap((caller) => inputsReadBy([body], caller)));
  const nodes = main.flow.nodes.map((node) => {
    if (node.id === id) return member;
    const reader = rewriteReferences(node, kinds, follow);
    return node.uses.includes(id) ? { ...reader, uses: [frame.id] } : reader;
  });
  return { ...main.flow, nodes: [...nodes, { ...frame, inputs, uses: [id], ...(onError && { onError }) }] };
}

/**
 * `target` with a member's id put in at `depth`, where it comes to a group's output. If the group handles its own
 * failure, that output may be null or an `error` instead, which stays as it is.
 */
function memberIn(target: Target, depth: number, id: string, handlesFailure: boolean): Target | string {
  const { path, optional = [] } = target;
  if (handlesFailure && path[depth] === 'error') return target;
  const mayBeAbsent = optional.includes(depth) || optional.includes(depth + 1);
  const member = {
    ...target,
    path: path.toSpliced(depth, 0, id),
    optional: [...optional.map((place) => (place < depth ? place : place + 1)), ...(mayBeAbsent ? [depth] : [])],
  };
  if (!handlesFailure || path.length > depth) return member;
  return `(${formatTarget({ ...member, optional: [...member.optional, depth] })} ?? ${formatTarget(target)})`;
}

function sourceText(value: Target | string): string {
  return typeof value === 'string' ? value : formatTarget(value);
}

function inputsReadBy(readers: PlanNode[], caller: PlanNode): string[] {
  const paths = readers.flatMap(({ references }) => references.filter(({ reference }) => reads(reference, 'caller')));
  return Object.keys(caller.node.inputs).filter((name) =>
    paths.some(({ reference }) => (reference.path[0] ?? name) === name),
  );
}

/** Inputs that hold the caller's of the same names. */
function handedOn(names: string[]): FlowNode['inputs'] {
  return Object.fromEntries(
    names.map((name) => [name, `{{${formatTarget({ root: 'caller', byName: false, path: [name] })}}}`]),
  );
}

/** Puts a group's members in its place. Throws with the reason where the result could run differently. */
export function ungroup(plan: Plan, kinds: Kinds, id: string): Flow {
  const group = plan.node(id);
  const { node, incoming, outgoing, group: parent } = group;
  checkShapeIsFree(plan, group);
  if (parent) checkShapeIsFree(plan, parent);
  if (node.retry?.times || node.tool?.approval || (node.onError ?? 'stopWorkflow') !== 'stopWorkflow')
    refuse(errors.settings({ group: node.name }));
  const entries = entriesOf(group);
  const merger = incoming.length > 0 && entries.find(({ kind }) => kind?.merging);
  if (merger) refuse(editErrors.extractJoin({ node: merger.node.name }));

  const guards = new Guards(plan);
  const exits = exitsOf(group);
  // What follows must run even when every branch before it was skipped.
  if (guards.ofEdges(exits) !== 'always') exits.push(...entries.slice(0, 1).flatMap(waysOut));
  const strict = outgoing.find(({ to }) => to.node.join === 'all' && guards.ofEdges(exits, 'all') !== 'always');
  if (strict) refuse(editErrors.extractBranch({ node: strict.to.node.name }));
  const edges = [
    ...plan.flow.edges.filter(({ from, to }) => from !== id && to !== id),
    ...incoming.flatMap(({ from, port }) => entries.map((entry) => newEdge(idOf(from), idOf(entry), port))),
    ...outgoing.flatMap(({ to }) => exits.map(({ from, port }) => newEdge(idOf(from), idOf(to), port))),
  ];
  const nodes = plan.nodes.flatMap((planNode): FlowNode | [] => {
    if (planNode === group) return [];
    if (planNode === parent)
      return { ...parent.node, uses: parent.node.uses.flatMap((used) => (used === id ? node.uses : used)) };
    if (planNode.group !== group || !planNode.step) return planNode.node;
    const member = withInputsWritten(planNode, group, kinds);
    return entries.includes(planNode) && member.join !== node.join ? { ...member, join: node.join } : member;
  });
  return withReadersFollowing(plan, kinds, { ...plan.flow, nodes, edges: distinct(edges) });
}

/**
 * Moves nodes into a group, or out of all with `into` unset. An edge that would cross a frame ends at the frame, and
 * a node that ran next to the group runs first or last in it.
 */
export function moveIntoGroup(plan: Plan, kinds: Kinds, ids: readonly string[], into: string | undefined): Flow {
  const moved = ids.map((id) => plan.node(id));
  const barred = into && moved.find((planNode) => !isCallable(planNode, 'members'));
  if (barred) refuse(groupProblems.notMember({ node: barred.node.name }));
  const tools = [...withDocked(plan, ids)].filter(
    ({ group, step, kind }) => !step && !kind?.inert && moved.some((each) => group && each.group === group),
  );
  const leaving = new Set([...moved, ...tools].map(idOf));
  const nodes = plan.nodes.map((planNode) => {
    const { node } = planNode;
    if (!isGroup(planNode) || (node.id !== into && !node.uses.some((id) => leaving.has(id)))) return node;
    return { ...node, uses: [...node.uses.filter((id) => !leaving.has(id)), ...(node.id === into ? leaving : [])] };
  });
  const target = plan.byId.get(into ?? '');
  let edges = plan.flow.edges.map(({ from, to, port }) => ({ from: plan.node(from), to: plan.node(to), port }));
  for (const group of new Set(moved.flatMap(({ group }) => group ?? []))) {
    if (target && withDocked(plan, [idOf(group)]).has(target)) continue;
    const leavers = moved.filter((each) => each.group === group);
    edges = edgesWithout(edges, group, leavers, group.step && group.group === target);
  }
  const next = new Plan({ ...plan.flow, nodes, edges: [] }, kinds);
  const flow = { ...next.flow, edges: distinct(withinFrames(edges, plan, next)) };
  if (new Plan(flow, kinds).order.length < plan.order.length)
    refuse(errors.between({ node: moved[0]?.node.name ?? '' }));
  return withReadersFollowing(plan, kinds, flow);
}

/** The edges once `leavers` are out of `group`. Their neighbours inside are joined, and they run next to it if they stay beside it. */
function edgesWithout(edges: PlanEdge[], group: PlanNode, leavers: PlanNode[], staysBeside: boolean): PlanEdge[] {
  const leaves = (planNode: PlanNode): boolean => leavers.includes(planNode);
  const before = edges.filter(({ from, to }) => !leaves(from) && leaves(to));
  const after = edges.filter(({ from, to }) => leaves(from) && !leaves(to));
  for (const edge of [...before, ...after]) checkPlain(edge);
  const rest = [
    ...edges.filter(({ from, to }) => leaves(from) === leaves(to)),
    ...before.flatMap(({ from }) => after.map((edge) => ({ ...edge, from }))),
  ];
  const steps = leavers.filter(({ step }) => step);
  if (!staysBeside || steps.length === 0) return rest;
  const firsts = steps.filter(({ incoming }) => !incoming.some(({ from }) => leaves(from)));
  const exits = steps.flatMap((step) => (step.outgoing.some(({ to }) => leaves(to)) ? [] : waysOut(step)));
  if (before.length === 0 && after.length > 0)
    return [
      ...rest.flatMap((edge) => (edge.to === group ? firsts.map((to) => ({ ...edge, to })) : edge)),
      ...exits.map((exit) => ({ ...exit, to: group })),
    ];
  return [
    ...rest.flatMap((edge) => (edge.from === group && !edge.port ? exits.map((exit) => ({ ...edge, ...exit })) : edge)),
    ...firsts.map((to) => ({ from: group, to, port: undefined })),
  ];
}

/** The edges, each between nodes of one group, once the nodes are in the groups that `next` has them in. */
function withinFrames(edges: PlanEdge[], plan: Plan, next: Plan): Edge[] {
  const homes = findHomes(plan);
  const groupOf = (planNode: PlanNode): PlanNode | undefined =>
    plan.byId.get(next.node(idOf(planNode)).group?.node.id ?? '');
  // A group that is a body or a tool has no edges: the step that calls it stands for it.
  const outward = (planNode: PlanNode): PlanNode[] =>
    [...reachableFrom([planNode], (inner) => [homes.get(inner) ?? groupOf(inner) ?? []].flat())].filter(
      (each) => !homes.has(each),
    );
  return edges.flatMap((edge) => {
    const { from, to, port } = edge;
    if (groupOf(from) === groupOf(to)) return newEdge(idOf(from), idOf(to), port);
    const ends = outward(to);
    const start = outward(from).find((each) => ends.some((other) => groupOf(other) === groupOf(each))) ?? from;
    const end = ends.find((each) => groupOf(each) === groupOf(start)) ?? to;
    checkPlain(start === from && start !== end ? { ...edge, port: undefined } : edge);
    if (start !== end) return newEdge(idOf(start), idOf(end), port);
    // One end is the frame that the other has entered.
    const home = groupOf(start === from ? to : from) ?? start;
    return start === from
      ? exitsOf(home).map((exit) => newEdge(idOf(exit.from), idOf(to), exit.port))
      : entriesOf(home).map((entry) => newEdge(idOf(from), idOf(entry), undefined));
  });
}

/** An edge can be led another way only if it stands for nothing but "comes after". */
function checkPlain({ from, to, port }: PlanEdge): void {
  if (port !== undefined) refuse(errors.port({ from: from.node.name, to: to.node.name }));
  if (to.kind?.merging) refuse(editErrors.extractJoin({ node: to.node.name }));
}

function entriesOf(group: PlanNode): PlanNode[] {
  return calledBy(group).filter(({ incoming }) => incoming.length === 0);
}

function waysOut(from: PlanNode): Pick<PlanEdge, 'from' | 'port'>[] {
  return portsOf(from).map((port) => ({ from, port }));
}

function exitsOf(group: PlanNode): Pick<PlanEdge, 'from' | 'port'>[] {
  return calledBy(group).flatMap((member) => (member.outgoing.length > 0 ? [] : waysOut(member)));
}

/** Refuses if something takes the group's output as a whole, so that no reference could follow a change inside it. */
function checkShapeIsFree(plan: Plan, group: PlanNode): void {
  for (const outer of [group, ...groupsAround(group)]) {
    const { name } = outer.node;
    const [caller] = outer.callers;
    if (caller) refuse(errors.called({ group: name, node: caller.node.name }));
    const reader =
      outer.outgoing.find(({ to }) => to.kind?.merging)?.to ??
      plan.nodes.find(({ references }) =>
        references.some(({ reference }) => {
          const found = sourceOf(plan, reference);
          return found?.source === outer && found.depth === reference.path.length;
        }),
      );
    if (reader) refuse(errors.readWhole({ group: name, node: reader.node.name }));
  }
}

/** A member that reads, in place of `caller`, what the group's inputs read. */
function withInputsWritten(member: PlanNode, group: PlanNode, kinds: Kinds): FlowNode {
  return rewriteReferences(member.node, kinds, (reference) => {
    if (!reads(reference, 'caller')) return undefined;
    const [name, ...rest] = reference.path;
    const template = group.inputs.find(([other]) => other === name)?.[1];
    const given = template && wholeReference(template.tree);
    if (
      !given ||
      given.fallback !== undefined ||
      given.optional?.length ||
      member.callers.length > 0 ||
      reference.inner?.locals.has(given.root)
    )
      refuse(
        errors.input({ node: member.node.name, group: group.node.name, reference: `{{${formatTarget(reference)}}}` }),
      );
    const optional = reference.optional?.flatMap((depth) => (depth === 0 ? [] : depth - 1 + given.path.length));
    return { ...given, path: [...given.path, ...rest], optional };
  });
}

/** The node whose output a reference comes to read, and how many keys of its path lead there through groups. */
function sourceOf(plan: Plan, reference: Reference): { source: PlanNode; depth: number } | undefined {
  let source = plan.nodeOf(reference);
  for (let depth = 0; source; depth++) {
    const member = plan.byId.get(String(reference.path[depth] ?? ''));
    if (member?.group !== source) return { source, depth };
    source = member;
  }
  return undefined;
}

/** `flow` with each reference reading the node that it read in `plan`, through whichever groups now lie between. */
function withReadersFollowing(plan: Plan, kinds: Kinds, flow: Flow): Flow {
  const next = new Plan(flow, kinds);
  const homes = findHomes(next);
  const outward = (inner: PlanNode): PlanNode[] => [homes.get(inner) ?? inner.group ?? []].flat();
  const nodes = next.nodes.map((reader) => {
    const around = reachableFrom([reader], outward);
    return rewriteReferences(reader.node, kinds, (reference): Target | undefined => {
      const found = sourceOf(plan, reference);
      const source = found && next.byId.get(idOf(found.source));
      if (!source) return undefined;
      const way = [source, ...groupsAround(source).filter((group) => !around.has(group))].reverse();
      const [root = source, ...members] = way;
      if (root.node.id === plan.nodeOf(reference)?.node.id && members.length === 0 && found.depth === 0)
        return undefined;
      // A body or a tool gives its output only to its caller.
      if (
        members.length > 0 &&
        !root.step &&
        root.callers.length > 0 &&
        !root.callers.some(({ kind }) => kind?.uses === 'tools')
      )
        return undefined;
      const path = [...members.map(idOf), ...reference.path.slice(found.depth)];
      const mayBeAbsent = reference.optional?.includes(found.depth);
      const optional = reference.optional && [
        ...(mayBeAbsent ? members.keys() : []),
        ...reference.optional.flatMap((depth) => (depth < found.depth ? [] : depth - found.depth + members.length)),
      ];
      const byName = reference.byName || reference.inner?.locals.has(root.node.id);
      return { ...(byName ? { root: root.node.name, byName } : targetOf(root.node, path)), path, optional };
    });
  });
  return { ...flow, nodes };
}
