import type { Finding } from '../../engine/kind.ts';
import type { FindPlan, Plan, PlanNode } from '../plan.ts';

export interface Problem extends Finding {
  flowId: string;
  nodeId: string;
}

/** What every check is handed. */
export interface Inspection {
  plan: Plan;
  findPlan: FindPlan;
  report: (node: PlanNode, finding: Finding) => void;
}
