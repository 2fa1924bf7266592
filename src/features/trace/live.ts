import { useEffect, useState } from 'react';
import { useStore } from 'zustand';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { kinds } from '../../nodes/kinds.ts';
import { answerSoFar } from '../../runtime/runs/answer-so-far.ts';
import { runsStore, type PageRun } from '../../workspace/runs/store.ts';
import { useRunValue } from '../runs/index.ts';

export function useIsLive(run: PageRun): boolean {
  return useStore(runsStore, ({ active }) => active.includes(run));
}

export function useSpan(run: PageRun, key: string): SpanRecord | undefined {
  return useRunValue(run, () => run.snapshot(key));
}

/** The time, kept up to date while `ticking`. */
export function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), 200);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}

export function useAnswerSoFar(run: PageRun | undefined): string | undefined {
  return useRunValue(run, ({ trace, file }) => answerSoFar(trace, file.flows[0], kinds));
}
