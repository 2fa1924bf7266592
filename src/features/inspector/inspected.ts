import { createContext, use } from 'react';
import type { PlanNode } from '../../core/flow/plan.ts';
import type { Plans } from '../../core/flow/plans.ts';
import type { Problem } from '../../core/flow/problems/find.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { startsWith, valueAt, withValueAt } from '../../core/json-path.ts';
import type { Json, Path } from '../../core/json.ts';

/** The node on show, and the way to change it. */
export interface Inspected {
  program: Plans;
  planNode: PlanNode;
  node: FlowNode;
  problems: Problem[];
  /** Applies what differs from `node`. Changes with the same `burst` in quick succession are one undo step. */
  change: (node: FlowNode, burst?: string) => void;
}

export const InspectedContext = createContext<Inspected | undefined>(undefined);

export function useInspected(): Inspected {
  return use(InspectedContext)!;
}

interface Binding {
  value: Json | undefined;
  /** One undo step. Undefined removes the value. */
  set: (value: Json | undefined) => void;
  /** Like `set`, for a keystroke. */
  type: (value: Json | undefined) => void;
}

export function useValueAt(at: Path): Binding {
  const { node, change } = useInspected();
  return {
    value: valueAt(node, at),
    set: (value) => change(withValueAt(node, at, value)),
    type: (value) => change(withValueAt(node, at, value), at.join(' ')),
  };
}

export function useProblemsAt(at: Path): Problem[] {
  return useInspected().problems.filter((problem) => startsWith(problem.at, at));
}

/** A setting as the kind reads it, with its default. */
export function useSetting(key: string): unknown {
  return (useInspected().planNode.config as Record<string, unknown>)[key];
}
