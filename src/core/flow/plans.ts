import { cached } from '../cached.ts';
import type { Kinds } from '../engine/kind.ts';
import { Plan, type FindPlan } from './plan.ts';
import type { Flow, FlowFile } from './types.ts';

/** The plans of a flow and of the published flows that it can call, unchecked. They are enough to draw and edit it. */
export class Plans {
  readonly main: Plan;
  private readonly published = new Map<string, Flow>();
  private readonly plans = new Map<Flow, Plan>();

  constructor(
    readonly file: FlowFile,
    readonly kinds: Kinds,
  ) {
    this.main = new Plan(file.flows[0], kinds);
    this.plans.set(this.main.flow, this.main);
    const oldestFirst = file.flows
      .filter(({ published }) => published)
      .sort((a, b) => (a.version ?? 1) - (b.version ?? 1));
    for (const flow of oldestFirst)
      this.published.set(`${flow.version ?? 1} ${flow.id}`, flow).set(`latest ${flow.id}`, flow);
  }

  readonly findPlan: FindPlan = (id, version) => {
    const flow = this.published.get(`${version ?? 'latest'} ${id}`);
    return flow && cached(this.plans, flow, () => new Plan(flow, this.kinds));
  };
}
