import type { ReactNode } from 'react';
import type { PageRun } from './store.ts';

export function RunActions(_props: { run: PageRun }): ReactNode {
  return null;
}
