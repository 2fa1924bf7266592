// This folder runs inside QuickJS, where nothing of the host exists. It is set up once, before the snapshot.
import { asking, type HostFunction } from './ask.ts';
import { deepCopy } from './clone.ts';
import { createConsole, show } from './console.ts';
import { createDate } from './dates.ts';
import { createEncoding } from './encoding.ts';
import { createIntl, localizePrototypes } from './intl.ts';
import { createRandom } from './random.ts';
import { createTimers } from './timers.ts';
import { toJson } from './to-json.ts';
import { createUrls } from './url.ts';

/** What the host calls. */
export interface Guest {
  start: (script: (inputs: unknown) => () => Promise<unknown>, inputs: unknown) => Promise<void>;
  reject: (error: unknown) => void;
  nextWait: () => number | undefined;
  fireTimer: () => void;
}

/** `offer` gives the host a result to read by itself, and says whether it could. */
export function prepare(host: HostFunction, offer: (value: unknown) => number): Guest {
  const ask = asking(host);
  const timers = createTimers(ask);
  const { random, crypto } = createRandom(ask);
  const { now } = Date;
  let origin: number | undefined;

  const globals = {
    ...createEncoding(ask),
    ...createUrls(ask),
    ...timers.globals,
    console: createConsole(ask),
    crypto,
    Date: createDate(ask),
    Intl: createIntl(ask),
    structuredClone: deepCopy,
    // Built on Date, so that it is recorded and replayed with it.
    performance: {
      now(): number {
        const time = now();
        return time - (origin ??= time);
      },
    },
  };
  for (const [name, value] of Object.entries(globals)) {
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  localizePrototypes(ask);
  Math.random = random;
  // QuickJS lacks these, and a silent `undefined` would pass for a result.
  for (const group of '123456789') {
    Object.defineProperty(RegExp, `$${group}`, {
      get() {
        throw new TypeError(`RegExp.$${group} is not available. Use text.match(pattern)[${group}]`);
      },
    });
  }

  function resolve(value: unknown): void {
    try {
      if (!offer(value)) host('return', toJson(value));
    } catch (error) {
      ask('notJson', String((error as Error | undefined)?.message));
    }
  }

  function reject(error: unknown): void {
    if (error instanceof Error) ask('threw', `${error.name}: ${error.message}`, String(error.stack));
    else ask('threw', show(error), '');
  }

  return {
    reject,
    async start(script, inputs) {
      try {
        resolve(await script(inputs)());
      } catch (error) {
        reject(error);
      }
    },
    nextWait: timers.nextWait,
    fireTimer() {
      try {
        timers.fire();
      } catch (error) {
        reject(error);
      }
    },
  };
}
