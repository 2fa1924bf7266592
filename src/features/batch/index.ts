import { onDemand } from '../../ui/on-demand.tsx';

export const BatchPanel = onDemand(async () => (await import('./batch-panel.tsx')).BatchPanel);
