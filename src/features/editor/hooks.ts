import { useStore } from 'zustand';
import type { Problem } from '../../core/flow/problems/find.ts';
import type { Flow, FlowNode } from '../../core/flow/types.ts';
import { analysisStore } from '../../workspace/analysis.ts';
import { documentStore } from '../../workspace/document.ts';

const none: Problem[] = [];

export function useFlow<T>(select: (flow: Flow) => T): T {
  return useStore(documentStore, ({ flow }) => select(flow!));
}

export function useNode(id: string): FlowNode | undefined {
  return useStore(analysisStore, ({ program }) => program.main.byId.get(id)?.node);
}

export function useNodeProblems(id: string): Problem[] {
  return useStore(analysisStore, ({ problemsByNode }) => problemsByNode.get(id) ?? none);
}
