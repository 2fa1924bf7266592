import { applyPatches, enablePatches, freeze, produceWithPatches, type Patch } from 'immer';
import { create } from 'zustand';
import type { Flow, FlowNode } from '../../core/flow/types.ts';

enablePatches();

interface Step {
  undo: Patch[];
  redo: Patch[];
  burst: string | undefined;
  at: number;
}

interface DocumentState {
  /** Unset only until the first flow has loaded. Frozen: change it with `edit`. */
  flow: Flow | undefined;
  past: Step[];
  future: Step[];
}

const burstMs = 1000;
const mostSteps = 500;

/** The open flow: what is saved, and what undo covers. */
export const useDocument = create<DocumentState>(() => ({ flow: undefined, past: [], future: [] }));

export function openDocument(flow: Flow): void {
  useDocument.setState({ flow: freeze(flow, true), past: [], future: [] });
}

export function currentFlow(): Flow {
  return useDocument.getState().flow!;
}

export function useFlow<T>(select: (flow: Flow) => T): T {
  return useDocument(({ flow }) => select(flow!));
}

/** Changes the flow as one undo step. Edits in quick succession with the same `burst` key, such as typing, share one. */
export function edit(recipe: (draft: Flow) => void, burst?: string): void {
  const [flow, redo, undo] = produceWithPatches(currentFlow(), (draft: unknown) => {
    recipe(draft as Flow);
  });
  if (redo.length === 0) return;
  const { past, future } = useDocument.getState();
  const at = performance.now();
  const last = past.at(-1);
  const continues = burst !== undefined && future.length === 0 && last?.burst === burst && at - last.at < burstMs;
  const step = continues
    ? { undo: [...undo, ...last.undo], redo: [...last.redo, ...redo], burst, at }
    : { undo, redo, burst, at };
  useDocument.setState({ flow, past: [...past.slice(-mostSteps, continues ? -1 : undefined), step], future: [] });
}

export function editNode(id: string, recipe: (draft: FlowNode) => void, burst?: string): void {
  const index = currentFlow().nodes.findIndex((node) => node.id === id);
  if (index >= 0) edit((flow) => recipe(flow.nodes[index]!), burst && `${id} ${burst}`);
}

export function undo(): void {
  const { past, future } = useDocument.getState();
  const step = past.at(-1);
  if (step)
    useDocument.setState({
      flow: applyPatches(currentFlow(), step.undo),
      past: past.slice(0, -1),
      future: [...future, step],
    });
}

export function redo(): void {
  const { past, future } = useDocument.getState();
  const step = future.at(-1);
  if (step)
    useDocument.setState({
      flow: applyPatches(currentFlow(), step.redo),
      past: [...past, step],
      future: future.slice(0, -1),
    });
}
