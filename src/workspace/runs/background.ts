import { runsStore } from './store.ts';

/** Does work that the top bar's Stop reaches. */
export async function inBackground<T>(abort: AbortController, work: () => Promise<T>): Promise<T> {
  runsStore.setState(({ background }) => ({ background: [...background, abort] }));
  try {
    return await work();
  } finally {
    runsStore.setState(({ background }) => ({ background: background.filter((other) => other !== abort) }));
  }
}
