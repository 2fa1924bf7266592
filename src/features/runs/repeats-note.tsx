import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Part } from '../../runtime/recording/reuse-plan.ts';
import { pinsStore } from '../../workspace/runs/pins.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { useRunValue } from './hooks.ts';
import { t } from './messages.ts';
import { describePart } from './repeats.ts';

interface RepeatsNoteProps {
  /** The label of the button that runs the part. */
  way: string;
  part: Part;
  run: PageRun | undefined;
}

/** Says beside a button what it will send again. */
export function RepeatsNote({ way, part, run }: RepeatsNoteProps): ReactNode {
  const result = useRunValue(run, (shown) => shown.result);
  const pins = useStore(pinsStore);
  // It reads the whole trace, which is too much for every keystroke in the inspector.
  const repeats = useMemo(() => result && describePart(part, run), [run, result, pins, JSON.stringify(part)]);
  return repeats && <p className="w-full text-xs text-muted">{t('wayRepeats', { way, repeats })}</p>;
}
