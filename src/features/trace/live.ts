import { useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { answerText } from '../../core/agent/conversation.ts';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { isObject } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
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

/** The answer so far of a run under way: what its ending nodes gave, or are about to. */
export function useAnswerSoFar(run: PageRun | undefined): string | undefined {
  const endings = useMemo(() => run?.file.flows[0].nodes.filter(({ kind }) => kinds.get(kind)?.ending) ?? [], [run]);
  return useRunValue(run, ({ trace }) =>
    endings
      .map(({ id }) => {
        const ending = trace.nodes.get(id)?.ending;
        return ending?.status === 'succeeded' && isObject(ending.output)
          ? answerText(ending.output, run!.file.flows[0], kinds)
          : trace.drafts.get(id);
      })
      .filter(Boolean)
      .join('\n\n'),
  );
}
