export { bootLibrary } from './boot.ts';
export { commands, importFiles } from './commands.ts';
export { FlowList } from './flow-list.tsx';
export { FlowTitle } from './flow-title.tsx';
export { PublishButton } from './publish-button.tsx';
export { publishFlow } from './publish.ts';
export { StorageBanner } from './storage-banner.tsx';
