import { toFailure } from '../../core/failure.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { toast } from '../../ui/toast.tsx';

export function reportError(error: unknown): void {
  toast(describeFailure(toFailure(error)), { tone: 'danger' });
}

/** Starts something that the user asked for, and tells them if it fails. */
export function attempt(action: () => unknown): void {
  (async () => action())().catch(reportError);
}
