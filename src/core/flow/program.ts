import { cached } from '../cached.ts';
import type { Kinds } from '../engine/kind.ts';
import { FlowError, type Failure } from '../failure.ts';
import { countMarks } from '../references/redactions.ts';
import { problemTexts } from './errors.ts';
import { reachableFrom } from './graph.ts';
import type { Plan } from './plan.ts';
import { Plans } from './plans.ts';
import { findProblems, type OuterCheck, type Problem } from './problems/find.ts';
import { resourcesOf } from './resources.ts';
import { listFailures } from './restore.ts';
import type { FlowFile, FlowNode } from './types.ts';

/** A flow and the published flows that it can call, compiled. A run sees these and no later changes. */
export class Program extends Plans {
  private readonly found = new Map<Plan, Problem[]>();
  private marked: FlowNode[] | undefined;
  private described: Problem[] | undefined;

  constructor(
    file: FlowFile,
    kinds: Kinds,
    private readonly outerCheck?: OuterCheck,
  ) {
    super(file, kinds);
  }

  /** The main flow, then every published flow that it can come to call. One without a Subflow trigger never runs. */
  reachablePlans(): Plan[] {
    const called = ({ nodes }: Plan): Plan[] =>
      nodes.flatMap((planNode) => {
        const subflow = planNode.active ? resourcesOf(planNode).subflow : undefined;
        const plan = subflow && this.findPlan(subflow.id, subflow.version);
        return plan?.startedBy === 'flow' ? plan : [];
      });
    return [...reachableFrom([this.main], called)];
  }

  /** The nodes in whose text the author wrote the mark of a removed secret. */
  get markedNodes(): FlowNode[] {
    return (this.marked ??= this.file.flows.flatMap(({ nodes }) => nodes.filter((node) => countMarks(node) > 0)));
  }

  problemsOf(plan: Plan): Problem[] {
    return cached(this.found, plan, () => findProblems(plan, this.findPlan, this.outerCheck));
  }

  /** The problems of all reachable flows, each with its place in its message. */
  describeProblems(): Problem[] {
    return this.reachablePlans().flatMap((plan) =>
      this.problemsOf(plan).map((problem) => {
        const { name } = plan.node(problem.nodeId).node;
        const place = plan === this.main ? name : `${plan.flow.name} › ${name}`;
        return { ...problem, failure: problemTexts.at({ place, problem: problem.failure }) };
      }),
    );
  }

  /** Throws with every problem that keeps it from running. */
  assertRunnable(): void {
    const blockers = this.problems.filter(({ warning }) => !warning);
    if (blockers.length > 0) throw new ProblemsError(blockers);
  }

  /** The problems that let it run. */
  get warnings(): Failure[] {
    return this.problems.flatMap(({ warning, failure }) => (warning ? failure : []));
  }

  private get problems(): Problem[] {
    return (this.described ??= this.describeProblems());
  }
}

export class ProblemsError extends FlowError {
  readonly problems: (Problem & Pick<Failure, 'message'>)[];

  constructor(problems: Problem[]) {
    super(listFailures(problems.map(({ failure }) => failure)));
    this.problems = problems.map((problem) => ({ ...problem, message: problem.failure.message }));
  }
}
