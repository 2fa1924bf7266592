import type { PageRun } from './store.ts';

export async function readRun(_id: string): Promise<PageRun | undefined> {
  return undefined;
}
