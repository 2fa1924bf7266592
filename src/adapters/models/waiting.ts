import pLimit, { type LimitFunction } from 'p-limit';
import type { Endpoint } from './endpoint.ts';

/** Returns a function that stops watching. */
export function onAbort(signal: AbortSignal, react: () => void): () => void {
  signal.throwIfAborted();
  signal.addEventListener('abort', react);
  return () => signal.removeEventListener('abort', react);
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
