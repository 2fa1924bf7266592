import { fatalError, FlowError, isFatal, toFailure } from '../failure.ts';
import {
  assertRunnablePlan,
  type Plan,
  type PlanEdge,
  type PlanNode,
  type RunnableNode,
  type RunnableStep,
} from '../flow/plan.ts';
import { bareIntegersIn, takesJsonText } from '../integers.ts';
import { own, sameJson, type Json, type JsonObject, type Path } from '../json.ts';
import { limits } from '../limits.ts';
import type { Drafts } from './drafts.ts';
import { errors } from './errors.ts';
import { stepSpan, type Ending } from './events.ts';
import type { Call, FlowStart } from './kind.ts';
import { NodeRun, subjectOf } from './node-run.ts';
import type { Run } from './run.ts';
import { schedule, type Steps } from './scheduler.ts';
import type { Span } from './span.ts';

/** One execution of the main flow, of a subflow or of a group's members. */
export class Frame implements Steps {
  /** How each node ended as a step, or else its latest call, by index. */
  readonly endings: (Ending | undefined)[];
  /** The latest endings inside the flow's groups, by index. They are for the run's result: no reference reads them. */
  readonly innerEndings: (Ending | undefined)[];
  readonly group: PlanNode | undefined;
  /** The step whose failure ended the flow. */
  culprit: PlanNode | undefined;
  /** For a subflow whose outputs may be part of the answer. */
  drafts: Drafts | undefined;
  private caller: Frame | undefined;
  private untyped: Map<string, Path[]> | undefined;

  constructor(
    readonly owner: Run,
    readonly plan: Plan,
    readonly span: Span,
    readonly start: FlowStart,
    /** How many calls deep it runs; 0 for the main flow. */
    readonly depth: number,
    /** For a group's members: the run of the group, and the frame that it runs in. */
    private readonly around?: { run: NodeRun; frame: Frame },
  ) {
    // A group may run thousands of times, and must not pay for the size of its flow each time.
    this.endings = around ? [] : plan.nodes.map(() => undefined);
    this.innerEndings = around?.frame.innerEndings ?? [];
    this.group = around?.run.planNode;
    this.caller = around?.frame;
    if (around && !around.run.call) this.drafts = around.frame.drafts;
  }

  /** Members see what their group sees, but nothing of another run of it. */
  endingOf(planNode: PlanNode): Ending | undefined {
    return this.endings[planNode.index] ?? this.around?.frame.endingOf(planNode);
  }

  setEnding({ index }: PlanNode, ending: Ending): void {
    this.endings[index] = ending;
    if (this.around) this.innerEndings[index] = ending;
  }

  /** The output that the run was given for a span. A member's pin holds for every run of its group. */
  known(planNode: PlanNode, span: Span, call: Call | undefined): Json | undefined {
    const { owner } = this;
    const known = owner.known(span.key);
    const isMainMember = planNode.group && !call && this.innerEndings === owner.frame.innerEndings;
    return known === undefined && isMainMember ? owner.known(stepSpan(planNode.node.id)) : known;
  }

  /** By field, the large integers that were written as numbers in the JSON text given for it. */
  get untypedIntegers(): ReadonlyMap<string, Path[]> {
    return (this.untyped ??= new Map(
      this.plan.fields.filter(takesJsonText).map(({ name }) => {
        const given = own(this.start.inputs, name);
        return [name, typeof given === 'string' ? bareIntegersIn(given) : []];
      }),
    ));
  }

  async execute(): Promise<JsonObject> {
    const { plan } = this;
    assertRunnablePlan(plan);
    await schedule(plan.nodes, this);
    return this.output();
  }

  /** Runs a subflow, and names the place of a failure inside it. */
  async executeSubflow(
    plan: Plan,
    span: Span,
    inputs: JsonObject,
    depth: number,
    drafts?: Drafts,
  ): Promise<JsonObject> {
    const frame = new Frame(this.owner, plan, span, { inputs }, depth);
    frame.caller = this;
    frame.drafts = drafts;
    // A flow that calls itself twice doubles at each level, and would fill the memory long before it got too deep.
    const recursion = Number(this.isInside(plan));
    try {
      if ((this.owner.recursions += recursion) > limits.recursions) {
        throw fatalError(errors.tooWide({ flow: plan.flow.name, limit: limits.recursions }));
      }
      return await frame.execute();
    } catch (error) {
      const { culprit } = frame;
      if (isFatal(error) || !culprit || culprit.kind?.trigger) throw error;
      throw new FlowError(errors.inSubflow({ flow: plan.flow.name, node: culprit.node.name, cause: toFailure(error) }));
    } finally {
      this.owner.recursions -= recursion;
    }
  }

  /** Runs a group's members, and gives the outputs of those that ran. */
  async executeMembers(run: NodeRun, depth: number): Promise<JsonObject> {
    const frame = new Frame(this.owner, this.plan, run.span, this.start, depth, { run, frame: this });
    const members = run.planNode.uses as RunnableStep[];
    try {
      await schedule(members, frame);
    } catch (error) {
      if (isFatal(error) || !frame.culprit) throw error;
      const [group, node] = [run.node.name, frame.culprit.node.name];
      throw new FlowError(errors.inGroup({ group, node, cause: toFailure(error) }));
    }
    const outputs = members.flatMap(({ node, index }): [string, Json][] => {
      const output = frame.endings[index]?.output;
      return output === undefined ? [] : [[node.id, output]];
    });
    return Object.fromEntries(outputs);
  }

  private isInside(plan: Plan): boolean {
    return this.plan === plan || (this.caller?.isInside(plan) ?? false);
  }

  run(step: RunnableNode): void | Promise<void> {
    if (this.depth === 0 && !this.owner.includes(step)) return this.skip(step);
    try {
      const output = new NodeRun(this, step, undefined, this.around?.run).execute();
      if (output instanceof Promise) return output.then(noop, (error) => this.handle(step, error));
    } catch (error) {
      this.handle(step, error);
    }
  }

  skip(step: PlanNode): void {
    const ending: Ending = { status: 'skipped' };
    this.setEnding(step, ending);
    this.span.child(step.node.id, subjectOf(this.plan, step, undefined)).end(ending);
  }

  isLive({ from, port }: PlanEdge): boolean {
    const ending = this.endings[from.index];
    return ending?.status !== 'skipped' && ending?.port === port;
  }

  /** The merged outputs of the ending nodes that ran. */
  output(): JsonObject {
    const merged = new Map<string, { value: Json; source: PlanNode }>();
    for (const source of this.plan.endingNodes) {
      const ending = this.endings[source.index];
      if (ending?.status !== 'succeeded') continue;
      for (let [name, value] of Object.entries(ending.output ?? {})) {
        const earlier = merged.get(name);
        const rule = source.kind.ending;
        if (rule.join && earlier && earlier.source.kind === source.kind) value = rule.join(earlier.value, value);
        else if (earlier && !sameJson(earlier.value, value)) {
          this.culprit ??= source;
          const [first, second] = [earlier.source.node.name, source.node.name];
          throw new FlowError(errors.outputConflict({ name, first, second }));
        }
        merged.set(name, { value, source });
      }
    }
    return Object.fromEntries([...merged].map(([name, { value }]) => [name, value]));
  }

  private handle(step: PlanNode, error: unknown): void {
    if (!isFatal(error) && (step.node.onError ?? 'stopWorkflow') !== 'stopWorkflow') return;
    this.culprit ??= step;
    throw error;
  }
}

function noop(): void {}
