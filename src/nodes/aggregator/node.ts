import * as z from 'zod/mini';
import { defineKind } from '../../core/engine/kind.ts';

export const aggregator = defineKind({
  kind: 'aggregator',
  config: z.object({ mode: z._default(z.enum(['first', 'list', 'object']), 'first') }),
  outputs: ({ config }) => [
    { name: 'result', type: ({ first: undefined, list: 'array', object: 'object' } as const)[config.mode] },
  ],
  merging: { passesOne: ({ mode }) => mode === 'first' },
  handsOn({ mode }, [name, ...path]) {
    const [key, ...rest] = path;
    if ((name ?? 'result') !== 'result' || (mode === 'list' && key === 'length')) return undefined;
    if (mode === 'first') return { from: { place: 0 }, path };
    if (key === undefined) return { from: 'incoming', path };
    return { from: mode === 'list' ? { place: Number(key) } : { id: String(key) }, path: rest };
  },
  run(context) {
    const { mode } = context.config;
    const live = context.incoming();
    const outputs = live.map(([, output]) => output);
    return { result: mode === 'object' ? Object.fromEntries(live) : mode === 'list' ? outputs : (outputs[0] ?? null) };
  },
});
