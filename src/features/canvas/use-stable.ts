import { useMemo } from 'react';
import type { Program } from '../../core/flow/program.ts';
import type { Trace } from '../../core/engine/trace.ts';
import { useAnalysis } from '../editor/analysis.ts';
import { useRunValue, useShownRun } from '../runs/hooks.ts';

// Every edit makes a new plan and every token changes a trace. Compared as JSON, a card's few facts mostly stay the same.

function useParsed<T>(json: string | undefined): T | undefined {
  return useMemo(() => (json === undefined ? undefined : (JSON.parse(json) as T)), [json]);
}

export function usePlanFacts<T>(select: (program: Program) => T | undefined): T | undefined {
  return useParsed<T>(useAnalysis(({ program }) => JSON.stringify(select(program))));
}

export function useRunFacts<T>(select: (trace: Trace) => T | undefined): T | undefined {
  return useParsed<T>(useRunValue(useShownRun(), ({ trace }) => JSON.stringify(select(trace))));
}
