import { answerText } from '../../core/agent/conversation.ts';
import type { Kinds } from '../../core/engine/kind.ts';
import type { Trace } from '../../core/engine/trace.ts';
import type { Flow } from '../../core/flow/types.ts';
import { isObject } from '../../core/json.ts';

/** The answer of a run under way: what its ending nodes gave, or are about to. */
export function answerSoFar(trace: Trace, flow: Flow, kinds: Kinds): string {
  return flow.nodes
    .filter(({ kind }) => kinds.get(kind)?.ending)
    .map(({ id }) => {
      const ending = trace.nodes.get(id)?.ending;
      return ending?.status === 'succeeded' && isObject(ending.output)
        ? answerText(ending.output, flow, kinds)
        : trace.drafts.get(id);
    })
    .filter(Boolean)
    .join('\n\n');
}
