import type { ReactNode } from 'react';
import type { SpanRecord } from '../../core/engine/trace.ts';
import type { PageRun } from './store.ts';

export function SpanActions(_props: { run: PageRun; span: SpanRecord }): ReactNode {
  return null;
}
