import pLimit from 'p-limit';
import { useState, type ReactNode } from 'react';
import { toText, type JsonObject } from '../../core/json.ts';
import { describeCall, placeOf, succeeded, type Entry } from '../../runtime/recording/entry.ts';
import type { GuardOptions, Question } from '../../runtime/recording/guard.ts';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { choose } from '../../ui/overlays/prompts.tsx';
import type { InputsQuestion } from '../../workspace/host.ts';
import { openOverlay } from '../editor/index.ts';
import { t } from './messages.ts';

export function askForInputs(question: InputsQuestion): Promise<JsonObject | undefined> {
  return openOverlay(async () => (await import('./inputs-dialog.tsx')).InputsDialog, question);
}

/** Asks for one run, batch or round of tests: a question at a time, and none for work that has ended meanwhile. */
export function askBeforeRepeat(onCancel?: () => void): GuardOptions['ask'] {
  const inTurn = pLimit(1);
  const standing = new Map<string, 'send' | 'reuse'>();

  async function ask(question: Question, signal: AbortSignal): Promise<'send' | 'reuse' | undefined> {
    const { call, earlier, reason } = question;
    const canReuse = earlier !== undefined && succeeded(earlier);
    const sort = [reason, canReuse, ...placeOf(call.span)].join('/');
    if (signal.aborted) return undefined;
    if (standing.has(sort)) return standing.get(sort);
    let forAll = false;
    const choice = await choose<'send' | 'reuse'>({
      title: t('repeatTitle'),
      message: <Details {...question} onForAll={(on) => (forAll = on)} />,
      choices: [
        { value: 'send', label: t('send'), variant: 'danger' },
        ...(canReuse
          ? [{ value: 'reuse', label: t(earlier.stubbed ? 'useStub' : 'reuse'), variant: 'primary' } as const]
          : []),
      ],
    });
    if (!choice) onCancel?.();
    else if (forAll) standing.set(sort, choice);
    return choice;
  }
  return (question, signal) => inTurn(ask, question, signal);
}

function Details({ call, earlier, reason, onForAll }: Question & { onForAll: (on: boolean) => void }): ReactNode {
  const [forAll, setForAll] = useState(false);
  return (
    <div className="flex flex-col gap-2">
      {t(reason)}
      <Call entry={call} />
      {reason === 'similar' && earlier && !earlier.stubbed && (
        <>
          {t('earlierCall')}
          <Call entry={earlier} />
        </>
      )}
      <Checkbox label={t('forAll')} checked={forAll} onChange={(on) => (setForAll(on), onForAll(on))} />
    </div>
  );
}

function Call({ entry }: { entry: Entry }): ReactNode {
  return (
    <pre className="rounded-md bg-subtle p-2 font-mono text-sm wrap-anywhere whitespace-pre-wrap text-ink">
      {`${describeCall(entry)}\n${toText(entry.request.body ?? entry.request.arguments ?? entry.request.value).slice(0, 400)}`.trim()}
    </pre>
  );
}
