export { askingNow } from './ask-now.ts';
export { t } from './messages.ts';
export { openWaiting, showWaiting } from './open.ts';
export { describeAnswer } from './question-form.tsx';
export { useWaitingRun } from './use-waiting-run.ts';
export { WaitingButton } from './waiting-button.tsx';
export { WaitingCard } from './waiting-card.tsx';
export { WaitingForm } from './waiting-form.tsx';
export { WaitingFrame } from './waiting-frame.tsx';
