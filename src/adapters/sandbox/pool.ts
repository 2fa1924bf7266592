import type { EffectContext } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { limits } from '../../core/limits.ts';
import { errors } from './errors.ts';
import prelude from './guest/prelude.ts?thread';
import { setsTimer, type FromWorker, type Outcome, type Script, type ToWorker } from './protocol.ts';

const mostWorkers = 8;
/** Quick calls are served sooner by one warm worker than by starting more, so the pool grows only after this stall. */
const stallMs = 15;
/** A script normally stops itself at its limit. One stuck in a built-in function is killed this much later. */
const graceMs = 250;

type Timer = ReturnType<typeof setTimeout>;

export interface Thread {
  postMessage(message: ToWorker): void;
  terminate(): unknown;
  /** In Node, whether the thread keeps the process alive. */
  ref?(): void;
  unref?(): void;
}

export interface Platform {
  compile: () => Promise<WebAssembly.Module>;
  spawn: (receive: (message: FromWorker) => void) => Thread;
}

interface Call {
  request: Script;
  context: EffectContext;
  /** The queued calls that the same signal aborts. */
  group: Set<Call>;
  resolve: (outcome: Outcome) => void;
  reject: (reason: unknown) => void;
}

interface Worker {
  thread: Thread;
  ready: boolean;
  call?: Call;
  watchdog?: Timer;
}

export interface Pool {
  run: (request: Script, context: EffectContext) => Promise<Outcome>;
  /** Has this many workers start or run, ahead of the calls. Default: one. */
  warmUp: (count?: number) => void;
}

export function createPool({ compile, spawn }: Platform): Pool {
  const workers = new Set<Worker>();
  const queue = new Set<Call>();
  // One iterator throughout: a new one would step over every removed entry again.
  const oldest = queue.values();
  // One listener a signal: adding one for each of 10,000 calls takes quadratic time.
  const queuedBySignal = new WeakMap<AbortSignal, Set<Call>>();
  let engine: Promise<WebAssembly.Module> | undefined;
  let stall: Timer | undefined;

  function addWorker(): void {
    const worker: Worker = { ready: false, thread: spawn((message) => receive(worker, message)) };
    workers.add(worker);
    (engine ??= compile()).then(
      (compiled) => worker.thread.postMessage({ engine: { compiled, prelude } }),
      (error: unknown) => {
        engine = undefined;
        receive(worker, { type: 'crashed', reason: String(error) });
      },
    );
  }

  function remove(worker: Worker, reason?: unknown): void {
    workers.delete(worker);
    clearTimeout(worker.watchdog);
    worker.thread.terminate();
    worker.call?.reject(reason);
  }

  function receive(worker: Worker, message: FromWorker): void {
    if (!workers.has(worker)) return;
    const { call } = worker;
    if (message.type === 'log') return call?.context.report(message);
    if (message.type === 'ready') worker.ready = true;
    else if (message.type === 'unused') {
      if (!call && workers.size > 1) remove(worker);
    } else if (message.type === 'crashed') {
      const error = new FlowError(errors.crashed({ reason: message.reason }));
      remove(worker, error);
      // If no worker can start, waiting calls would wait for ever.
      if (!worker.ready && workers.size === 0) drop(queue, error);
    } else {
      clearTimeout(worker.watchdog);
      worker.call = undefined;
      call?.resolve(message);
    }
    dispatch();
  }

  function dequeue(call: Call): Call {
    queue.delete(call);
    call.group.delete(call);
    return call;
  }

  function drop(calls: Set<Call>, reason: unknown): void {
    for (const call of calls) dequeue(call).reject(reason);
  }

  function abort(signal: AbortSignal, group: Set<Call>): void {
    drop(group, signal.reason);
    for (const worker of workers) if (worker.call?.context.signal === signal) remove(worker, signal.reason);
    dispatch();
  }

  function watch(signal: AbortSignal): Set<Call> {
    const group = new Set<Call>();
    queuedBySignal.set(signal, group);
    signal.addEventListener('abort', () => abort(signal, group), { once: true });
    return group;
  }

  function assign(worker: Worker, call: Call): void {
    const { inputs, timeoutMs } = call.request;
    worker.thread.postMessage({ ...call.request, inputs: JSON.stringify(inputs), region: call.context.region });
    worker.call = call;
    const kill = (): void => {
      remove(worker, new FlowError(errors.timeout({ seconds: timeoutMs / 1000 })));
      dispatch();
    };
    // Two timers in turn, so that a reply that arrived while this thread was busy is read before the second fires.
    worker.watchdog = setTimeout(
      () => (worker.watchdog = setTimeout(kill, graceMs)),
      Math.min(timeoutMs, limits.timerMs),
    );
  }

  function grow(): void {
    stall = undefined;
    if ([...workers].some((worker) => !worker.ready)) return;
    // Scripts that wait each need a worker. For those that compute, one slow call must not cost the memory of them all.
    const isWaiting = [...workers].some(({ call }) => call && setsTimer.test(call.request.code));
    for (
      let wanted = Math.min(queue.size, isWaiting ? mostWorkers : 1);
      wanted > 0 && workers.size < mostWorkers;
      wanted--
    )
      addWorker();
  }

  function dispatch(): void {
    if (queue.size > 0 && workers.size === 0) addWorker();
    for (const worker of workers) {
      while (worker.ready && !worker.call && queue.size > 0) {
        const call = dequeue(oldest.next().value!);
        clearTimeout(stall);
        stall = undefined;
        try {
          assign(worker, call);
        } catch (error) {
          call.reject(error);
        }
      }
      if (worker.call || queue.size > 0) worker.thread.ref?.();
      else worker.thread.unref?.();
    }
    // Two timers here too, or each pause of this thread's own would pass for a stall.
    if (queue.size > 0) stall ??= setTimeout(() => (stall = setTimeout(grow)), stallMs - 1);
  }

  return {
    run: (request, context) =>
      new Promise((resolve, reject) => {
        const { signal } = context;
        signal.throwIfAborted();
        const group = queuedBySignal.get(signal) ?? watch(signal);
        const call = { request, context, group, resolve, reject };
        group.add(call);
        queue.add(call);
        dispatch();
      }),
    warmUp(count = 1) {
      while (workers.size < Math.min(count, mostWorkers)) addWorker();
      dispatch();
    },
  };
}
