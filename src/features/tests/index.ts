export { offerTestsBeforePublish } from './before-publish.ts';
export { commands, saveAsTest } from './commands.ts';
export { TestsPanel } from './tests-panel.tsx';
