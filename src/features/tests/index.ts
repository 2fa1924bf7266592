import { onDemand } from '../../ui/on-demand.tsx';

export const TestsPanel = onDemand(async () => (await import('./tests-panel.tsx')).TestsPanel);

export { offerTestsBeforePublish } from './before-publish.ts';
export { commands, saveAsTest } from './commands.ts';
