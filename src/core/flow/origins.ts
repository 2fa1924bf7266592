import { cached } from '../cached.ts';
import type { Handover } from '../engine/kind.ts';
import { startsWith } from '../json-path.ts';
import type { Path } from '../json.ts';
import { reads, type Target, isReference } from '../references/parse.ts';
import type { Tree } from '../references/template.ts';
import { Guards } from './edits/cut.ts';
import { callersOf } from './groups.ts';
import { argumentsOf } from './parameters.ts';
import { setupOf, type FindPlan, type Plan, type PlanEdge, type PlanNode } from './plan.ts';
import type { PlacedReference } from './prepare.ts';

/** A place where the value that a reference reads may be made. */
export interface Origin {
  node: PlanNode;
  /** In the node's output, or in what it finds under `inputs`. */
  part: 'outputs' | 'inputs';
  path: Path;
  /** How many keys at the end of `path` are written in the reference itself, and not in one on the way. */
  written: number;
}

/** Only calls that form a cycle go further. */
const mostSteps = 1000;

const guardsByPlan = new WeakMap<Plan, Guards>();

/** Follows a reference back through whatever only hands a value on: inputs, aggregators, a loop's items and results. */
export function originsOf(plan: Plan, findPlan: FindPlan, reader: PlanNode, placed: PlacedReference): Origin[] {
  const origins: Origin[] = [];
  const seen = new Set<string>();

  function follow(from: PlanNode, target: Target, inInputs: boolean, written: number): void {
    const { path } = target;
    if (reads(target, 'inputs')) return inInputs ? fromCallers(from, path, written) : fromInputs(from, path, written);
    if (reads(target, 'caller')) return callersOf(from).forEach((caller) => fromInputs(caller, path, written));
    const source = plan.nodeOf(target);
    if (source) fromOutput(source, path, written);
  }

  function isNew({ index }: PlanNode, ...rest: unknown[]): boolean {
    return seen.size < mostSteps && seen.size < seen.add(JSON.stringify([index, rest])).size;
  }

  function fromOutput(node: PlanNode, path: Path, written: number): void {
    if (!isNew(node, 'outputs', path)) return;
    const handover = node.kind?.handsOn?.(node.config, path);
    if (!handover) return void origins.push({ node, part: 'outputs', path, written });
    for (const source of sourcesOf(plan, node, handover))
      fromOutput(source, handover.path, Math.min(written, handover.path.length));
  }

  function fromInputs(node: PlanNode, path: Path, written: number): void {
    const name = String(path[0]);
    fromCallers(node, path, written);
    if (node.step || node.callers.some((caller) => !Object.hasOwn(argumentsOf(node, caller, findPlan), name)))
      fromOwnInput(node, path, written);
  }

  function fromOwnInput(node: PlanNode, [name, ...path]: Path, written: number): void {
    if (!isNew(node, 'inputs', name, path)) return;
    const template = node.inputs.find(([other]) => other === String(name))?.[1];
    const found = template && referenceIn(template.tree, path);
    if (!found) return;
    const { target, rest } = found;
    follow(node, { ...target, path: [...target.path, ...rest] }, true, Math.min(written, rest.length));
  }

  function fromCallers(node: PlanNode, path: Path, written: number): void {
    const [name, ...rest] = path;
    for (const caller of node.callers) {
      if (name !== undefined && !Object.hasOwn(argumentsOf(node, caller, findPlan), name)) continue;
      const [list] = caller.kind?.uses === 'body' ? (caller.kind.inputs?.(setupOf(caller, findPlan)) ?? []) : [];
      if (!list) origins.push({ node, part: 'inputs', path, written });
      else if (name === 'item') fromInputs(caller, [list.name, 0, ...rest], Math.min(written, rest.length));
    }
  }

  follow(reader, placed.reference, placed.at[0] === 'inputs', placed.reference.path.length);
  return origins;
}

/** The reference that a value has on the way to `path`, if it stands alone there, and the keys that are left. */
function referenceIn(tree: Tree | undefined, path: Path): { target: Target; rest: Path } | undefined {
  const [key, ...rest] = path;
  if (tree?.type === 'list') return referenceIn(tree.items[Number(key)], rest);
  if (tree?.type === 'object') return referenceIn(tree.entries.find(([name]) => startsWith(path, [name]))?.[1], rest);
  const [target, ...others] = tree?.type === 'text' ? tree.parts : [];
  return isReference(target) && others.length === 0 ? { target, rest: path } : undefined;
}

function sourcesOf(plan: Plan, node: PlanNode, { from, path }: Handover): PlanNode[] {
  if (from === 'body') return node.uses;
  if (from === 'incoming') return node.incoming.map((edge) => edge.from);
  if ('member' in from) return node.uses.filter((member) => member.node.id === from.member);
  const edges =
    'place' in from ? edgesAt(plan, node, from.place) : node.incoming.filter((edge) => edge.from.node.id === from.id);
  return edges.filter(({ port }) => port !== 'error' || (path[0] ?? 'error') === 'error').map((edge) => edge.from);
}

/** The incoming edges that can be in this place among those that are live. */
function edgesAt(plan: Plan, node: PlanNode, place: number): PlanEdge[] {
  const guards = cached(guardsByPlan, plan, () => new Guards(plan));
  const sure = new Set<PlanNode>();
  return node.incoming.filter((edge, index) => {
    const fits = sure.size <= place && place <= index;
    if (node.node.join === 'all' || ['always', guards.ofNode(node)].includes(guards.ofEdges([edge]) ?? ''))
      sure.add(edge.from);
    return fits;
  });
}
