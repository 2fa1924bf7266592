import { Check, ChevronRight, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { useFlow } from '../features/editor/index.ts';
import { runFlowNow, useShownRun } from '../features/runs/index.ts';
import { connectModel } from '../features/settings/index.ts';
import { showInTrace, useSelectedSpan } from '../features/trace/index.ts';
import { Button, IconButton } from '../ui/controls/button.tsx';
import { attempt } from '../workspace/notices.ts';
import { settingsStore } from '../workspace/settings/store.ts';
import { hintedFlow } from '../workspace/view.ts';
import { t } from './messages.ts';

/** The hint of a first visit. It has a row of its own above the canvas, so it covers nothing. */
export function FirstSteps(): ReactNode {
  const hinted = useStore(hintedFlow);
  const isExample = useFlow(({ id }) => id === hinted);
  const connected = useStore(settingsStore, ({ connections }) => connections.length > 0);
  return isExample && !connected && <Steps />;
}

function Steps(): ReactNode {
  const run = useShownRun();
  const isLooking = useSelectedSpan(({ key }) => key !== undefined);
  const [hasLooked, setHasLooked] = useState(false);
  if (isLooking && !hasLooked) setHasLooked(true);

  function showToolCall(): void {
    const spans = [...(run?.trace.spans.values() ?? [])];
    if (run) showInTrace(run, (spans.find(({ subject }) => subject.role === 'tool') ?? spans.at(-1))?.key);
  }
  const steps = [
    { label: t('stepRun'), act: () => runFlowNow(hintedFlow.getState()) },
    { label: t('stepTrace'), act: showToolCall, disabled: !run },
    { label: t('stepConnect'), act: connectModel },
  ];
  const current = !run ? 0 : hasLooked ? 2 : 1;
  return (
    <section
      aria-label={t('firstSteps')}
      className="@container flex h-10 shrink-0 items-center border-b bg-surface px-1.5"
    >
      <ol className="flex min-w-0 grow items-center justify-center">
        {steps.map(({ label, act, disabled }, index) => (
          <li
            key={index}
            aria-current={index === current ? 'step' : undefined}
            className="group flex items-center not-aria-[current]:@max-xl:hidden"
          >
            <Button
              variant="ghost"
              disabled={disabled}
              className="px-1.5 font-normal group-aria-[current]:font-medium group-aria-[current]:text-ink disabled:opacity-100"
              onClick={() => attempt(() => act())}
            >
              <span className="grid size-4.5 place-items-center rounded-full bg-hover text-xs font-medium group-aria-[current]:bg-accent group-aria-[current]:text-on-accent">
                {index < current ? (
                  <Check role="img" aria-label={t('stepDone')} className="size-3 text-success" />
                ) : (
                  index + 1
                )}
              </span>
              {label}
            </Button>
            <ChevronRight className="size-3 text-faint group-last:hidden @max-xl:hidden" />
          </li>
        ))}
      </ol>
      <IconButton icon={X} label={t('hideHint')} onClick={() => hintedFlow.setState('', true)} />
    </section>
  );
}
