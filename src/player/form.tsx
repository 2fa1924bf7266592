import { Play, Square } from 'lucide-react';
import { useEffect, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { FieldsForm, isFilledIn } from '../features/forms/index.ts';
import { Button } from '../ui/controls/button.tsx';
import { useIsAdding } from '../ui/files/use-attachments.ts';
import { Markdown } from '../ui/markdown.tsx';
import { t } from './messages.ts';
import { Announcer, Outcome, Refusal } from './outcome.tsx';
import { isBusy, type Session } from './session.ts';

const card = 'flex flex-col gap-3 rounded-2xl border bg-surface p-4 shadow-card';

/** The app of a flow that is no chat: its fields, and the result of its latest run. */
export function Form({ session }: { session: Session }): ReactNode {
  const { runs, inputs, refusal } = useStore(session.store);
  const { fields, greeting, description } = session.backend.app;
  const [tries, setTries] = useState(0);
  const form = useRef<HTMLElement>(null);
  const result = useRef<HTMLElement>(null);
  const isAdding = useIsAdding();
  const run = runs?.at(-1);
  const status = run?.status;
  useEffect(() => {
    if (tries > 0) form.current?.querySelector<HTMLElement>('[aria-invalid=true], [data-invalid=true]')?.focus();
  }, [tries]);
  useEffect(() => {
    if (status && status !== 'waiting') result.current?.scrollIntoView({ block: 'nearest' });
  }, [status]);

  function submit(): void {
    if (isFilledIn(fields, inputs)) void session.send();
    else setTries(tries + 1);
  }

  function submitOnEnter({ key, target, nativeEvent, defaultPrevented }: KeyboardEvent): void {
    const isTaken = defaultPrevented || nativeEvent.isComposing;
    if (key === 'Enter' && target instanceof HTMLInputElement && !isTaken && !isAdding) submit();
  }

  const intro = greeting || description;
  return (
    <main className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-140 flex-col gap-3 p-3 sm:py-8">
        <section ref={form} className={card} onKeyDown={submitOnEnter}>
          {intro && <Markdown text={intro} />}
          {fields.length > 0 && (
            <FieldsForm
              fields={fields}
              values={inputs}
              showMissing={tries > 0}
              onChange={(values) => session.store.setState({ inputs: values })}
            />
          )}
          {refusal && <Refusal session={session} failure={refusal} />}
          <Button
            className="mt-1 h-8 px-4 sm:self-start"
            {...(status === 'running'
              ? { icon: Square, children: t('stop'), onClick: () => void session.stop() }
              : {
                  icon: Play,
                  children: t('run'),
                  variant: 'primary',
                  disabled: !runs || isBusy(runs) || isAdding,
                  onClick: submit,
                })}
          />
        </section>
        {run && (
          <section ref={result} aria-label={t('result')} className={`${card} scroll-my-3`}>
            <h2 className="font-semibold">{t('result')}</h2>
            <Outcome key={run.key} session={session} run={run} />
          </section>
        )}
      </div>
      <Announcer run={run} />
    </main>
  );
}
