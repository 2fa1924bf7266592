import { onDemand } from '../../ui/on-demand.tsx';

export const FlowList = onDemand(async () => (await import('./flow-list.tsx')).FlowList);

export { bootLibrary } from './boot.ts';
export { actions, commands, importFiles } from './commands.ts';
export { FlowTitle } from './flow-title.tsx';
export { PublishButton } from './publish-button.tsx';
export { publishFlow } from './publish.ts';
export { callersOf } from './publishing/callers.ts';
export { StorageBanner } from './storage-banner.tsx';
