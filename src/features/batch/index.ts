import { onDemand } from '../../ui/on-demand.tsx';

export const BatchPanel = onDemand(async () => (await import('./batch-panel.tsx')).BatchPanel);
export const TableImport = onDemand(async () => (await import('./setup.tsx')).Setup);
