import { onDemand } from '../../ui/on-demand.tsx';

export const TracePanel = onDemand(async () => (await import('./trace-panel.tsx')).TracePanel);
export const HistoryPanel = onDemand(async () => (await import('./history-panel.tsx')).HistoryPanel);
