import { FlowError, type Failure } from '../../../core/failure.ts';
import { errors } from '../../../core/flow/edits/errors.ts';
import type { PlanNode } from '../../../core/flow/plan.ts';
import type { Flow, FlowNode } from '../../../core/flow/types.ts';
import { limits } from '../../../core/limits.ts';
import { newId } from '../../../core/new-id.ts';
import { edit } from '../../../workspace/document.ts';
import { reportError } from '../../../workspace/notices.ts';
import { currentScene } from '../scene.ts';

let batch: string | undefined;

/** A node in the draft that an edit is given. */
export function draftOf(flow: Flow, { node, index }: PlanNode): FlowNode {
  const draft = flow.nodes[index];
  if (!draft) throw new Error(`The node "${node.id}" has left the flow.`);
  return draft;
}

/** An edit that first writes down where unplaced cards are shown, so that they do not jump as the graph changes. */
export function editCanvas(recipe: (draft: Flow) => void, burst?: string): void {
  const { plan, allCards } = currentScene();
  edit((flow) => {
    for (const { id, x, top: y, members } of allCards.values()) {
      const planNode = plan.node(id);
      const { position } = planNode.node;
      // A frame that loses its last member stays where it stood.
      if (!position || (members && (position.x !== x || position.y !== y))) draftOf(flow, planNode).position = { x, y };
    }
    recipe(flow);
    // A larger flow would be refused when it is next opened.
    if (flow.nodes.length > limits.nodes) throw new FlowError(errors.full({ limit: limits.nodes }));
  }, batch ?? burst);
}

/** The edits that `work` makes are undone together. */
export function asOneStep<T>(work: () => T): T {
  const outer = batch;
  batch ??= newId();
  try {
    return work();
  } finally {
    batch = outer;
  }
}

/** Tells the user the reason, if there is one. */
export function refused(reason: Failure | undefined): boolean {
  if (reason) reportError(new FlowError(reason));
  return reason !== undefined;
}
