import { toFailure } from '../core/failure.ts';
import { describeFailure } from '../i18n/messages.ts';

interface NoticeOptions {
  tone?: 'neutral' | 'success' | 'warning' | 'danger';
  action?: { label: string; onSelect: () => void };
  durationMs?: number;
}

/** Shows a message, and returns a function that takes it away. */
type ShowNotice = (message: string, options?: NoticeOptions) => () => void;

let show: ShowNotice = (message) => {
  console.warn(message);
  return () => undefined;
};

/** The workspace draws nothing itself, so the entry point says how its messages reach the user. */
export function showNoticesWith(display: ShowNotice): void {
  show = display;
}

export const notify: ShowNotice = (message, options) => show(message, options);

export function reportError(error: unknown): void {
  const failure = toFailure(error);
  // A refused edit has changed nothing and leaves nothing to mend, so its message need not stay.
  const durationMs = failure.code.startsWith('edit.') ? 8000 : undefined;
  notify(describeFailure(failure), { tone: 'danger', durationMs });
}

/** Starts something that the user asked for, and tells them if it fails. */
export function attempt(action: () => unknown): void {
  (async () => action())().catch(reportError);
}
