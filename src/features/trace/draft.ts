import { useMemo } from 'react';
import { answerText } from '../../core/agent/conversation.ts';
import { isObject } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
import { useRunValue } from '../runs/hooks.ts';
import type { PageRun } from '../../workspace/runs/store.ts';

/** The answer so far of a run under way: what its ending nodes gave, or are about to. */
export function useAnswerSoFar(run: PageRun | undefined): string | undefined {
  const endings = useMemo(() => run?.file.flows[0].nodes.filter(({ kind }) => kinds.get(kind)?.ending) ?? [], [run]);
  return useRunValue(run, ({ trace }) =>
    endings
      .map(({ id }) => {
        const ending = trace.nodes.get(id)?.ending;
        return ending?.status === 'succeeded' && isObject(ending.output)
          ? answerText(ending.output, run!.file.flows[0])
          : trace.drafts.get(id);
      })
      .filter(Boolean)
      .join('\n\n'),
  );
}
