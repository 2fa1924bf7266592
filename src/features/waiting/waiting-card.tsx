import type { ReactNode } from 'react';
import { StoredForm } from './stored-form.tsx';
import { useWaitingRun } from './use-waiting-run.ts';
import { WaitingFrame } from './waiting-frame.tsx';

/** Asks in the chat for what a turn's run waits for, one thing after another. */
export function WaitingCard({ runId }: { runId: string }): ReactNode {
  const record = useWaitingRun(runId);
  return (
    record && (
      <StoredForm key={record.stamp} record={record}>
        {(parts) => <WaitingFrame {...parts} more={record.waiting.length - 1} />}
      </StoredForm>
    )
  );
}
