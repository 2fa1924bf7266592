import type { Kinds, NodeKind, NodeSetup } from '../engine/kind.ts';
import { FlowError } from '../failure.ts';
import type { Reference, Target } from '../references/parse.ts';
import { problemTexts } from './errors.ts';
import { reachableFrom, sortTopologically } from './graph.ts';
import { calledBy, groupsAround, isGroup } from './groups.ts';
import type { Slot } from './json-schema.ts';
import { prepareNode, type Prepared } from './prepare.ts';
import type { Field, Flow, FlowNode } from './types.ts';
import { Visibility } from './visibility.ts';

export interface PlanEdge {
  from: PlanNode;
  to: PlanNode;
  port: string | undefined;
}

export interface PlanNode extends Prepared {
  node: FlowNode;
  index: number;
  /** The scheduler runs it, in the flow or in its group. Any other node runs only when called. */
  step: boolean;
  /** It is a step, or a step can come to call it. */
  active: boolean;
  incoming: PlanEdge[];
  outgoing: PlanEdge[];
  /** The ends of its edges, and the steps that it waits for or holds up without an edge. */
  before: PlanNode[];
  after: PlanNode[];
  uses: PlanNode[];
  /** Those that have it as a tool or a body. */
  callers: PlanNode[];
  /** The group that it is a member of. */
  group: PlanNode | undefined;
}

/** A node whose kind this release knows, as it does those of the nodes that it uses. */
export interface RunnableNode extends PlanNode {
  kind: NodeKind;
  uses: RunnableNode[];
}

export interface RunnableStep extends RunnableNode {
  after: RunnableStep[];
}

/** A plan without unknown kinds. The editor works with any plan, and the scheduler only with these. */
export interface RunnablePlan extends Plan {
  readonly nodes: RunnableStep[];
}

type NodeWith<Role extends keyof NodeKind> = PlanNode & { kind: NodeKind & Required<Pick<NodeKind, Role>> };

export type FindPlan = (id: string, version?: number) => Plan | undefined;

/** A flow with its references parsed and its graph linked. Any restored flow has one, problems or not. */
export class Plan {
  readonly nodes: PlanNode[];
  readonly byId = new Map<string, PlanNode>();
  readonly byName = new Map<string, PlanNode>();
  readonly triggers: NodeWith<'trigger'>[];
  readonly endingNodes: NodeWith<'ending'>[];
  /** The triggers' fields. */
  readonly fields: Field[];
  readonly startedBy: 'person' | 'chat' | 'flow' | undefined;
  /** Upstream first. Nodes on or behind a cycle are left out. */
  readonly order: PlanNode[];
  readonly visibility: Visibility;

  constructor(
    readonly flow: Flow,
    kinds: Kinds,
  ) {
    this.nodes = flow.nodes.map((node, index) => unlinked(node, index, prepareNode(node, kinds)));
    this.link();
    this.triggers = this.nodesWith('trigger');
    this.endingNodes = this.nodesWith('ending');
    this.fields = this.triggers.flatMap(({ kind, config }) => kind.trigger.fields(config));
    this.startedBy = this.triggers[0]?.kind.trigger.by;
    this.markSteps();
    this.visibility = new Visibility(this.nodes, flow.edges);
    this.awaitToolSteps();
    this.order = sortTopologically(this.nodes, ({ after }) => after);
  }

  /** The node with an id that is known to be in the flow, such as an edge's end. */
  node(id: string): PlanNode {
    const planNode = this.byId.get(id);
    if (!planNode) throw new Error(`The flow "${this.flow.name}" has no node "${id}".`);
    return planNode;
  }

  /** The node that a reference points to, if it points to one. */
  nodeOf(target: Target): PlanNode | undefined {
    return (target.byName ? this.byName : this.byId).get(target.root);
  }

  private nodesWith<Role extends keyof NodeKind>(role: Role): NodeWith<Role>[] {
    return this.nodes.filter((planNode): planNode is NodeWith<Role> => planNode.kind?.[role] !== undefined);
  }

  private link(): void {
    for (const planNode of this.nodes) {
      this.byId.set(planNode.node.id, planNode);
      if (!this.byName.has(planNode.node.name)) this.byName.set(planNode.node.name, planNode);
    }
    for (const { from, to, port } of this.flow.edges) {
      const edge = { from: this.node(from), to: this.node(to), port };
      edge.from.outgoing.push(edge);
      edge.to.incoming.push(edge);
      order(edge.from, edge.to);
    }
    for (const caller of this.nodes) {
      for (const id of caller.node.uses) {
        const used = this.node(id);
        caller.uses.push(used);
        if (!isGroup(caller)) used.callers.push(caller);
        else if (![caller, ...groupsAround(caller)].includes(used)) used.group ??= caller;
      }
    }
  }

  private markSteps(): void {
    const triggered = reachableFrom<PlanNode>(this.triggers, ({ after }) => after);
    const standsAlone = ({ node, callers, before, after }: PlanNode): boolean =>
      (!node.tool && callers.length === 0) || before.length + after.length > 0;
    const steps =
      triggered.size > 0 ? reachableFrom(triggered, ({ before }) => before) : this.nodes.filter(standsAlone);
    for (const step of steps) if (!step.group) step.active = step.step = !step.kind?.inert;
    for (const member of this.nodes) if (member.group) member.step = !member.kind?.inert && standsAlone(member);
    const callers = this.nodes.filter(({ active, uses }) => active && uses.length > 0);
    for (const used of reachableFrom(callers, calledBy)) used.active = true;
  }

  /**
   * A step that is also a tool is visible downstream of its agent, yet gives its step output.
   * Whoever reads it there waits for that step too, so that the value never depends on timing.
   */
  private awaitToolSteps(): void {
    if (!this.nodes.some(({ step, callers }) => step && callers.length > 0)) return;
    for (const reader of this.nodes) {
      for (const { reference } of reader.references) {
        const source = this.nodeOf(reference);
        if (!source?.step || source.callers.length === 0) continue;
        const around = (inner: PlanNode): PlanNode[] =>
          inner.group && inner.group !== source.group ? stepsBehind(inner.group) : [];
        for (const step of reachableFrom(stepsBehind(reader), around)) {
          if (step.group !== source.group) continue;
          if (!this.visibility.isUpstream(source, step) && this.visibility.sees(step, source)) order(source, step);
        }
      }
    }
  }
}

function unlinked(node: FlowNode, index: number, prepared: Prepared): PlanNode {
  const { kind, config, inputs, toolDescription, references, expressions, unused, inKeys, findings } = prepared;
  // prettier-ignore
  return {
    node, index, kind, config, inputs, toolDescription, references, expressions, unused, inKeys, findings,
    step: false, active: false, incoming: [], outgoing: [], before: [], after: [], uses: [], callers: [],
    group: undefined,
  };
}

function order(first: PlanNode, second: PlanNode): void {
  first.after.push(second);
  second.before.push(first);
}

/** Whether a path starts from something that the flow does not have. */
export function isUnknown(reference: Reference, plan: Plan): boolean {
  const { byName, root, inner } = reference;
  return !plan.nodeOf(reference) && !inner?.global && (byName || !/^(inputs|caller|credentials)$/.test(root));
}

function assertKindKnown({ kind, node }: PlanNode): void {
  if (!kind) throw new FlowError(problemTexts.unknownKind({ kind: node.kind }));
}

export function assertRunnablePlan(plan: Plan): asserts plan is RunnablePlan {
  plan.nodes.forEach(assertKindKnown);
}

export function assertRunnableNode(planNode: PlanNode): asserts planNode is RunnableNode {
  reachableFrom([planNode], ({ uses }) => uses).forEach(assertKindKnown);
}

/** The steps during which a node may run: itself if it is one, and those that call it, however indirectly. */
export function stepsBehind(node: PlanNode): PlanNode[] {
  return [...reachableFrom([node], ({ callers }) => callers)].filter(({ step }) => step);
}

export function isTool({ callers }: PlanNode): boolean {
  return callers.some(({ kind }) => kind?.uses === 'tools');
}

/** The parts of a node's output; undefined when only a run can tell. A group's are its members. */
export function declaredOutputs(planNode: PlanNode, findPlan: FindPlan): Slot[] | undefined {
  if (!isGroup(planNode)) return planNode.kind?.outputs?.(setupOf(planNode, findPlan));
  return planNode.uses.flatMap((member): Slot | [] => {
    if (member.group !== planNode || member.kind?.inert) return [];
    const fields = declaredOutputs(member, findPlan);
    // A failure that is handled leaves an error among the fields.
    const open = !member.step || (member.node.onError ?? 'stopWorkflow') !== 'stopWorkflow';
    return { name: member.node.id, ...(fields && { type: 'object', fields }), ...(open && { open }) };
  });
}

export function setupOf({ node, config }: PlanNode, findPlan: FindPlan): NodeSetup<unknown> {
  return { node, config, findPlan };
}
