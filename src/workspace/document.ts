import { freeze, produce } from 'immer';
import { createStore } from 'zustand/vanilla';
import type { Flow, FlowNode } from '../core/flow/types.ts';

interface DocumentState {
  /** Unset only until the first flow has loaded. Frozen: change it with `edit`. */
  flow: Flow | undefined;
  /** Whole flows, which share all that an edit left alone. */
  past: Flow[];
  future: Flow[];
}

const burstMs = 1000;
const mostSteps = 500;
/** The latest edit's burst, and until when another may join it. */
let last: { burst: string | undefined; until: number } | undefined;

function endBurst(): void {
  last = undefined;
}

/** The open flow: what is saved, and what undo covers. */
export const documentStore = createStore<DocumentState>(() => ({ flow: undefined, past: [], future: [] }));

export function openDocument(flow: Flow): void {
  last = undefined;
  documentStore.setState({ flow: freeze(flow, true), past: [], future: [] });
}

export function currentFlow(): Flow {
  return documentStore.getState().flow!;
}

/**
 * Changes the flow as one undo step. Edits in quick succession with the same `burst` key, such as typing, share one.
 * In a one-line box, such as a name's, they do until the box is left, however long the pauses.
 */
export function edit(recipe: (draft: Flow) => void, burst?: string): void {
  const before = currentFlow();
  const flow = produce(before, (draft: unknown) => {
    recipe(draft as Flow);
  });
  if (flow === before) return;
  const { past } = documentStore.getState();
  const at = performance.now();
  const continues = burst !== undefined && last?.burst === burst && at < last.until;
  const focused = globalThis.document?.activeElement;
  const box = focused?.tagName === 'INPUT' ? focused : undefined;
  // Coming back to the box starts a new step.
  box?.addEventListener('focus', endBurst, { once: true });
  last = { burst, until: box ? Infinity : at + burstMs };
  documentStore.setState({ flow, past: continues ? past : [...past.slice(-mostSteps), before], future: [] });
}

export function editNode(id: string, recipe: (draft: FlowNode) => void, burst?: string): void {
  const index = currentFlow().nodes.findIndex((node) => node.id === id);
  if (index >= 0) edit((flow) => recipe(flow.nodes[index]!), burst && `${id} ${burst}`);
}

export function undo(): void {
  last = undefined;
  const { past, future } = documentStore.getState();
  const flow = past.at(-1);
  if (flow) documentStore.setState({ flow, past: past.slice(0, -1), future: [...future, currentFlow()] });
}

export function redo(): void {
  const { past, future } = documentStore.getState();
  const flow = future.at(-1);
  if (flow) documentStore.setState({ flow, past: [...past, currentFlow()], future: future.slice(0, -1) });
}
