export { commands } from './commands.ts';
export { FailureNotice } from './failure-notice.tsx';
export { runFlowNow } from './first-screen.ts';
export { useDraft, useNodeSpan, usePinned, useRunValue, useShownRun } from './hooks.ts';
export { t } from './messages.ts';
export { askBeforeRepeat, askForInputs } from './questions.tsx';
export { RepeatsNote } from './repeats-note.tsx';
export { describeRepeats, nodeRunItems } from './repeats.ts';
export { RunButton } from './run-button.tsx';
