import type { Ask } from './ask.ts';

type Timer = { id: number; run: () => unknown; delay: number; repeats: boolean };
/** `turn` orders timers by their delays alone, never by the real clock, so that a replay fires them alike. */
type Waiting = { timer: Timer; turn: number; due: number };

export interface Timers {
  globals: Record<string, unknown>;
  /** Milliseconds until the next timer is due, if there is one. */
  nextWait: () => number | undefined;
  /** Gives what the timer's callback gives. */
  fire: () => unknown;
}

export function createTimers(ask: Ask): Timers {
  /** Latest first. */
  const waiting: Waiting[] = [];
  const active = new Set<number>();
  let present = 0;
  let lastId = 0;

  function schedule(timer: Timer): void {
    const turn = present + timer.delay;
    let [low, high] = [0, waiting.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (waiting[middle]!.turn > turn) low = middle + 1;
      else high = middle;
    }
    waiting.splice(low, 0, { timer, turn, due: ask<number>('elapsed') + timer.delay });
  }

  const starter =
    (repeats: boolean) =>
    (callback: unknown, wanted: unknown, ...values: unknown[]): number => {
      if (typeof callback !== 'function') throw new TypeError('A timer needs a function to call');
      active.add(++lastId);
      const delay = Math.max(Number(wanted) || 0, repeats ? 1 : 0);
      schedule({ id: lastId, run: () => callback(...values), delay, repeats });
      return lastId;
    };
  const clear = (id: number): void => void active.delete(id);

  return {
    globals: { setTimeout: starter(false), setInterval: starter(true), clearTimeout: clear, clearInterval: clear },
    nextWait() {
      for (let next; (next = waiting.at(-1)); waiting.pop())
        if (active.has(next.timer.id)) return next.due - ask<number>('elapsed');
      return undefined;
    },
    fire() {
      const { timer, turn } = waiting.pop()!;
      present = turn;
      if (timer.repeats) schedule(timer);
      else active.delete(timer.id);
      return timer.run();
    },
  };
}
