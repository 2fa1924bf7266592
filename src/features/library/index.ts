import { onDemand } from '../../ui/on-demand.tsx';

export const FlowList = onDemand(async () => (await import('./flow-list.tsx')).FlowList);
