import { reachableFrom } from './graph.ts';
import type { PlanNode } from './plan.ts';

export function isGroup({ kind }: Pick<PlanNode, 'kind'>): boolean {
  return kind?.uses === 'members';
}

/** Whether it is a group that runs only as a body or a tool. */
export function isOnlyCalled(planNode: PlanNode | undefined): boolean {
  return planNode !== undefined && isGroup(planNode) && !planNode.step && planNode.callers.length > 0;
}

/** Innermost first. */
export function groupsAround(planNode: PlanNode): PlanNode[] {
  return [...reachableFrom([planNode], ({ group }) => (group ? [group] : []))].slice(1);
}

/** The nodes for which `{{caller}}` is this node's inputs. */
export function calledBy(planNode: PlanNode): PlanNode[] {
  return isGroup(planNode) ? planNode.uses.filter(({ step }) => step) : planNode.uses;
}

/** The nodes whose inputs `{{caller}}` may be for this one. */
export function callersOf({ callers, group, step }: PlanNode): PlanNode[] {
  return group && step ? [group, ...callers] : callers;
}

/** The steps during which a node may run, and that run just once: those of the flow, and of groups that are its steps. */
export function outerStepsBehind(planNode: PlanNode): PlanNode[] {
  const runsOnce = (step: PlanNode): boolean => [step, ...groupsAround(step)].every((each) => each.step);
  const next = (inner: PlanNode): PlanNode[] => [
    ...inner.callers,
    ...(inner.step ? groupsAround(inner).flatMap(({ callers }) => callers) : []),
  ];
  return [...reachableFrom([planNode], next)].filter(runsOnce);
}
