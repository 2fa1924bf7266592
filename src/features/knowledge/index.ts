import { onDemand } from '../../ui/on-demand.tsx';

export const BasesPanel = onDemand(async () => (await import('./bases-panel.tsx')).BasesPanel);

export { BasePicker } from './base-picker.tsx';
