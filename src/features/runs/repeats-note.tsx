import { memo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Part } from '../../runtime/recording/reuse-plan.ts';
import { pinsStore } from '../../workspace/runs/pins.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { useRunValue } from './hooks.ts';
import { t } from './messages.ts';
import { describePart } from './repeats.ts';

type RepeatsNoteProps = Part & { run: PageRun | undefined };

/** Says beside a button what it will send again. It reads the whole trace, so it must not render for every keystroke. */
export const RepeatsNote = memo(function RepeatsNote({ run, ...part }: RepeatsNoteProps): ReactNode {
  const result = useRunValue(run, (shown) => shown.result);
  const pins = useStore(pinsStore);
  const sentence = result && describePart(part, run, pins);
  const repeats = sentence?.replace(/^./, (first) => first.toLowerCase());
  return repeats && <p className="w-full text-xs text-muted">{t(`note_${part.kind}`, { repeats })}</p>;
});
