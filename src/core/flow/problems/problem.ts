import type { Finding } from '../../engine/kind.ts';
import type { FindPlan, Plan, PlanNode } from '../plan.ts';
import type { Gates } from './gates.ts';

/** Ends the path of a finding that is about a key's name, not about its value. */
export const nameOfKey = '#name';

/** A check that takes more than the flow, such as a parser. A finding replaces the kind's own at the same place. */
export type OuterCheck = (planNode: PlanNode) => Finding[];

export interface Problem extends Finding {
  flowId: string;
  nodeId: string;
}

/** What every check is handed. */
export interface Inspection {
  plan: Plan;
  findPlan: FindPlan;
  gateOf: Gates;
  report: (node: PlanNode, finding: Finding) => void;
}
