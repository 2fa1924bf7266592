import { createStore } from 'zustand/vanilla';
import { documentStore } from '../document.ts';

/** Whether the browser has promised not to evict this page's data. Undefined until it has said. */
export const persistentStore = createStore<boolean | undefined>(() => undefined);

async function learn(question: 'persist' | 'persisted'): Promise<void> {
  // A page served over plain HTTP has no `navigator.storage`.
  persistentStore.setState((await navigator.storage?.[question]().catch(() => false)) ?? false, true);
}

export const askToPersist = (): Promise<void> => learn('persist');

/**
 * Asks the browser not to evict our data. Firefox prompts the user for that, so it waits until there is work to keep.
 */
export function persistAtFirstEdit(): void {
  void learn('persisted');
  const stop = documentStore.subscribe(({ past }) => {
    if (past.length === 0) return;
    stop();
    void askToPersist();
  });
}
