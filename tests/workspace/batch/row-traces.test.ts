import { expect, test } from 'vitest';
import { rootSpan, type RunEvent } from '../../../src/core/engine/events.ts';
import type { FlowFile } from '../../../src/core/flow/types.ts';
import { RowTraces } from '../../../src/workspace/batch/row-traces.ts';

const file = {} as FlowFile;
const eventsOf = (text: string) =>
  [
    { type: 'start', span: rootSpan, parent: null, subject: { role: 'flow' }, at: 0 },
    { type: 'text', span: rootSpan, text: text.repeat(400), at: 1 },
  ] as RunEvent[];

test('traces are kept while there is room, failed rows have their own, and a forgotten one gives it back', () => {
  const traces = new RowTraces(1000);
  const shown = () => [0, 1, 2].map((row) => traces.open(row)?.trace.spans.get(rootSpan)!.text[0]);
  traces.keep(0, 'succeeded', file, eventsOf('a'));
  traces.keep(1, 'succeeded', file, eventsOf('b'));
  traces.keep(2, 'failed', file, eventsOf('c'));
  expect(shown()).toEqual(['a', undefined, 'c']);
  traces.forget(0);
  traces.keep(1, 'succeeded', file, eventsOf('b'));
  expect(shown()).toEqual([undefined, 'b', 'c']);
});
