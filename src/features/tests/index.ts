import { onDemand } from '../../ui/on-demand.tsx';

export const TestsPanel = onDemand(async () => (await import('./tests-panel.tsx')).TestsPanel);

export { offerTestsBeforePublish } from './before-publish.ts';
export { BreachView } from './breach-view.tsx';
export { blankDraft, toDraft, toRowCheck, type CheckDraft } from './check-draft.ts';
export { CheckRow } from './check-row.tsx';
export { commands, saveAsTest } from './commands.ts';
export { t } from './messages.ts';
export { ModelChoice } from './model-choice.tsx';
