import { Download, LogOut, MessageSquare } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import { toFailure, type Failure } from '../core/failure.ts';
import type { Json } from '../core/json.ts';
import { WaitingForm, WaitingFrame } from '../features/waiting/index.ts';
import { describeFailure } from '../i18n/messages.ts';
import type { ServedResult, ServedStatus, WaitingForOwner } from '../runtime/app/wire.ts';
import { Badge, type Tone } from '../ui/badge.tsx';
import { IconButton } from '../ui/controls/button.tsx';
import { Hint } from '../ui/controls/form-row.tsx';
import { formatDateTime, formatRelativeTime } from '../ui/format.ts';
import { Notice } from '../ui/notice.tsx';
import { toast } from '../ui/overlays/toast.tsx';
import { download } from '../workspace/download.ts';
import { attempt } from '../workspace/notices.ts';
import type { AnswerDraft } from '../workspace/waiting/drafts.ts';
import { Header } from './header.tsx';
import { statusNames, t } from './messages.ts';
import { ask, hasToken, request, root, setToken } from './server.ts';

type KeptRun = { runId: string; status: ServedStatus; startedAt: number; asked: string };

const refreshMs = 5000;

const tones: Partial<Record<ServedStatus, Tone>> = {
  succeeded: 'success',
  failed: 'danger',
  waiting: 'warning',
  interrupted: 'warning',
  running: 'accent',
};

async function save(runId: string): Promise<void> {
  download(`${runId}.tabloom-run.jsonl`, await (await request(`runs/${runId}/download`)).blob());
}

function signOut(): void {
  setToken(null);
  location.reload();
}

/** What only the owner of a served flow sees: what waits for their approval or answer, and the runs that are kept. */
export function OwnerPage({ title }: { title: string }): ReactNode {
  const [lists, setLists] = useState<{ waiting: WaitingForOwner[]; runs: KeptRun[] }>();
  const [failure, setFailure] = useState<Failure>();
  const refresh = useCallback(
    () =>
      Promise.all([ask<{ waiting: WaitingForOwner[] }>('waiting'), ask<{ runs: KeptRun[] }>('runs')]).then(
        ([{ waiting }, { runs }]) => (setLists({ waiting, runs }), setFailure(undefined)),
        (error: unknown) => setFailure(toFailure(error)),
      ),
    [],
  );
  useEffect(() => {
    void refresh();
    const timer = setInterval(() => document.hidden || void refresh(), refreshMs);
    return () => clearInterval(timer);
  }, [refresh]);

  return (
    <div className="flex h-full flex-col">
      <Header title={`${title} · ${t('owner')}`}>
        <IconButton icon={MessageSquare} label={t('toApp')} onClick={() => location.assign(root)} />
        {hasToken() && <IconButton icon={LogOut} label={t('signOut')} onClick={signOut} />}
      </Header>
      <main className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex max-w-140 flex-col gap-3 px-3 py-5">
          {failure && <Notice tone="danger">{describeFailure(failure)}</Notice>}
          <h2 className="text-lg font-semibold">{t('approvals')}</h2>
          {lists?.waiting.length === 0 && <Hint>{t('noApprovals')}</Hint>}
          {lists?.waiting.map((call) => (
            <Approval key={`${call.runId} ${call.id}`} call={call} onAnswered={refresh} />
          ))}
          <h2 className="mt-4 text-lg font-semibold">{t('runs')}</h2>
          {lists && <Hint>{t(lists.runs.length > 0 ? 'runsHint' : 'noRuns')}</Hint>}
          <ul aria-label={t('runs')} className="divide-y rounded-xl border bg-surface empty:hidden">
            {lists?.runs.map(({ runId, status, startedAt, asked }) => (
              <li key={runId} className="flex items-center gap-2 py-1.5 pr-1.5 pl-3">
                <span className="min-w-0 flex-1">
                  <span className="block truncate">{asked}</span>
                  <span className="block truncate text-xs text-faint">
                    {formatDateTime(startedAt)} · {runId}
                  </span>
                </span>
                <Badge tone={tones[status]}>{statusNames(status)}</Badge>
                <IconButton
                  icon={Download}
                  label={t('download', { id: runId })}
                  disabled={status === 'running'}
                  onClick={() => attempt(() => save(runId))}
                />
              </li>
            ))}
          </ul>
        </div>
      </main>
    </div>
  );
}

function Approval({ call, onAnswered }: { call: WaitingForOwner; onAnswered: () => Promise<void> }): ReactNode {
  const [draft, setDraft] = useState<AnswerDraft>();
  const [isSent, setIsSent] = useState(false);
  const { runId, id, userId, message, since } = call;

  async function answer(given: Json): Promise<void> {
    setIsSent(true);
    try {
      const body = JSON.stringify({ answers: { [id]: given } });
      const { status, waiting } = await ask<ServedResult>(`runs/${runId}/answers`, { method: 'POST', body });
      // Edited arguments that do not fit come back, with the reason in the form.
      if (!waiting.some((other) => other.id === id)) toast(t('answered', { status: statusNames(status) }));
    } finally {
      await onAnswered();
      setIsSent(false);
    }
  }

  return (
    <fieldset disabled={isSent} aria-busy={isSent} className="flex min-w-0 flex-col gap-1.5">
      <p className="truncate text-sm text-faint">
        {[formatRelativeTime(since), userId && t('askedBy', { user: userId })].filter(Boolean).join(' · ')}
      </p>
      {message && (
        <blockquote className="line-clamp-6 border-l-2 pl-2.5 wrap-anywhere whitespace-pre-wrap">{message}</blockquote>
      )}
      <WaitingForm
        waiting={call}
        draft={draft}
        preview={undefined}
        onDraft={setDraft}
        onAnswer={(given) => attempt(() => answer(given))}
      >
        {(parts) => <WaitingFrame {...parts} more={0} isListed />}
      </WaitingForm>
    </fieldset>
  );
}
