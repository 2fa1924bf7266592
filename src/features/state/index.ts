import { onDemand } from '../../ui/on-demand.tsx';

export const StatePanel = onDemand(async () => (await import('./state-panel.tsx')).StatePanel);
