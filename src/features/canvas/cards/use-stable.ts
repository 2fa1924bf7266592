import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { Trace } from '../../../core/engine/trace.ts';
import type { Plans } from '../../../core/flow/plans.ts';
import { analysisStore } from '../../../workspace/analysis.ts';
import { useRunValue, useShownRun } from '../../runs/index.ts';

// Every edit makes a new plan and every token changes a trace. Compared as JSON, a card's few facts mostly stay the same.

function useParsed<T>(json: string | undefined): T | undefined {
  return useMemo(() => (json === undefined ? undefined : (JSON.parse(json) as T)), [json]);
}

export function usePlanFacts<T>(select: (program: Plans) => T | undefined): T | undefined {
  return useParsed<T>(useStore(analysisStore, ({ program }) => JSON.stringify(select(program))));
}

export function useRunFacts<T>(select: (trace: Trace) => T | undefined): T | undefined {
  return useParsed<T>(useRunValue(useShownRun(), ({ trace }) => JSON.stringify(select(trace))));
}
