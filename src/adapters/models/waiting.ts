import pLimit, { type LimitFunction } from 'p-limit';
import type { Endpoint } from './endpoint.ts';

const watchers = new WeakMap<AbortSignal, Set<() => void>>();

/** Returns a function that stops watching. A run's many requests share one listener, as Node warns from eleven. */
export function onAbort(signal: AbortSignal, react: () => void): () => void {
  signal.throwIfAborted();
  const reactions = watchers.get(signal) ?? new Set();
  if (!watchers.has(signal)) {
    watchers.set(signal, reactions);
    signal.addEventListener('abort', () => reactions.forEach((reaction) => reaction()), { once: true });
  }
  reactions.add(react);
  return () => reactions.delete(react);
}

const queues = new Map<string, LimitFunction>();

/** Runs the request once its connection has room for one more. */
export function inTurn<T>(endpoint: Endpoint, signal: AbortSignal, request: () => Promise<T>): Promise<T> {
  const key = `${endpoint.base} ${endpoint.name}`;
  const queue = queues.get(key) ?? pLimit(endpoint.maxRequests);
  queues.set(key, queue);
  if (queue.concurrency !== endpoint.maxRequests) queue.concurrency = endpoint.maxRequests;
  return new Promise((resolve, reject) => {
    const unwatch = onAbort(signal, () => reject(signal.reason));
    queue(() => {
      unwatch();
      signal.throwIfAborted();
      return request();
    }).then(resolve, reject);
  });
}
