import type { PlanEdge, PlanNode, RunnableStep } from '../flow/plan.ts';

export interface Steps {
  /** The group whose members run. Unset for a flow's own steps. */
  readonly group?: PlanNode;
  /** Runs a step, or throws to fail the flow. */
  run(step: RunnableStep): void | Promise<void>;
  skip(step: RunnableStep): void;
  /** Asked only once the edge's source has run or been skipped. */
  isLive(edge: PlanEdge): boolean;
}

/**
 * Kahn's algorithm with a ready queue: a step starts the moment the last thing before it settles.
 * Rejects with the first failure and starts nothing after it. Cancelling what is in flight is up to the caller.
 */
export function schedule(nodes: readonly RunnableStep[], steps: Steps): Promise<void> {
  return new Promise((resolve, reject) => {
    const waiting = new Map<RunnableStep, number>();
    const ready = nodes.filter(({ step, group, before }) => step && group === steps.group && before.length === 0);
    const isLive = (edge: PlanEdge): boolean => steps.isLive(edge);
    let next = 0;
    let inFlight = 0;
    let failed = false;

    function settle({ after }: RunnableStep): void {
      for (const successor of after) {
        const { length } = successor.before;
        const left = length === 1 ? 0 : (waiting.get(successor) ?? length) - 1;
        if (left > 0) waiting.set(successor, left);
        else if (successor.step) ready.push(successor);
      }
    }

    function fail(error: unknown): void {
      failed = true;
      reject(error);
    }

    function start(step: RunnableStep): void {
      const { incoming, node } = step;
      const runs = node.join === 'all' ? incoming.every(isLive) : incoming.length === 0 || incoming.some(isLive);
      const work = runs ? steps.run(step) : steps.skip(step);
      if (!work) return settle(step);
      inFlight++;
      work.then(() => {
        inFlight--;
        settle(step);
        drain();
      }, fail);
    }

    function drain(): void {
      try {
        for (let step; !failed && (step = ready[next]);) {
          next++;
          start(step);
        }
        if (inFlight === 0) resolve();
      } catch (error) {
        fail(error);
      }
    }

    drain();
  });
}
