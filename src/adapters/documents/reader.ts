import pLimit from 'p-limit';
import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import type { DocumentReader } from './document.ts';
import { errors } from './errors.ts';
import type { Job, Outcome } from './jobs.ts';

export type Thread = {
  /** Rejects if the thread dies. */
  ask: (job: Job) => Promise<Outcome>;
  end: () => void;
};

const mostThreads = 2;
/** A thread is kept this long for the next file, since starting one takes longer than most reading. */
const idleMs = 10_000;

export function createReader(spawn: () => Thread, base: () => string): DocumentReader {
  const inTurn = pLimit(mostThreads);
  const idle = new Map<Thread, ReturnType<typeof setTimeout>>();

  function borrow(): Thread {
    const [thread = spawn()] = idle.keys();
    clearTimeout(idle.get(thread));
    idle.delete(thread);
    return thread;
  }

  function giveBack(thread: Thread): void {
    const timer = setTimeout(() => idle.delete(thread) && thread.end(), idleMs);
    // Node would wait for the timer before it exits.
    if (typeof timer === 'object') timer.unref();
    idle.set(thread, timer);
  }

  async function run<Value>(file: File, job: Pick<Job, 'encoding' | 'pages'>, signal?: AbortSignal): Promise<Value> {
    signal?.throwIfAborted();
    const thread = borrow();
    const listening = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const outcome = await new Promise<Outcome>((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(signal.reason), { signal: listening.signal });
      const tooSlow = errors.tooSlow({ file: file.name, minutes: limits.readingMs / 60_000 });
      timer = setTimeout(() => reject(new FlowError(tooSlow)), limits.readingMs);
      thread
        .ask({ ...job, content: file.slice(0, file.size, file.type), name: file.name, base: base() })
        .then(resolve, () => reject(new FlowError(errors.crashed({ file: file.name }))));
    })
      .catch((error: unknown) => {
        thread.end();
        throw error;
      })
      .finally(() => {
        listening.abort();
        clearTimeout(timer);
      });
    giveBack(thread);
    if ('failure' in outcome) throw new FlowError(outcome.failure);
    return outcome.value as Value;
  }

  return {
    read: (file, { encoding, signal } = {}) => inTurn(() => run(file, { encoding }, signal)),
    pageImages: (file, pages, signal) => inTurn(() => run(file, { pages }, signal)),
  };
}
