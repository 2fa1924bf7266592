// This folder runs inside QuickJS, where nothing of the host exists. It is set up once, before the snapshot.
import { looseName } from '../bridged.ts';
import { asking, type HostFunction } from './ask.ts';
import { deepCopy } from './clone.ts';
import { createConsole, show } from './console.ts';
import { createDate } from './dates.ts';
import { createEncoding } from './encoding.ts';
import { answerExpressions } from './expressions.ts';
import { createFiles } from './files.ts';
import { createIntl, localizePrototypes } from './intl.ts';
import { createLoosePromises } from './loose-promises.ts';
import { createRandom } from './random.ts';
import { createSubtle } from './subtle.ts';
import { createTimers } from './timers.ts';
import { toJson, Unfit } from './to-json.ts';
import { createUrls } from './url.ts';

/** It returns `ended` if it runs past its last line. */
type Script = (inputs: unknown, ended: symbol) => () => Promise<unknown>;

const ended = Symbol();

/** What the host calls. */
export interface Guest {
  /** `integers` is JSON: the paths in `inputs` whose text is to become a BigInt. */
  start: (script: Script, inputs: string, integers: string) => Promise<void>;
  reject: (error: unknown) => void;
  nextWait: () => number | undefined;
  fireTimer: () => void;
}

function readInputs(json: string, integers: string): unknown {
  type Holder = Record<string, unknown>;
  const inputs = JSON.parse(json) as Holder;
  for (const path of JSON.parse(integers) as string[][]) {
    const key = path.pop()!;
    const holder = path.reduce((part, step) => part[step] as Holder, inputs);
    holder[key] = BigInt(holder[key] as string);
  }
  return inputs;
}

export function prepare(host: HostFunction): Guest {
  const ask = asking(host);
  const timers = createTimers(ask);
  const { random, crypto } = createRandom(ask);
  const loose = createLoosePromises(reject);
  const { File, equip } = createFiles(ask);
  const { now } = Date;
  let origin: number | undefined;

  const globals = {
    ...createEncoding(ask),
    ...createUrls(ask),
    ...timers.globals,
    console: createConsole(ask),
    crypto: { ...crypto, subtle: createSubtle(ask) },
    [looseName]: loose.receiver,
    __expressions: answerExpressions,
    Date: createDate(ask),
    File,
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
      if (loose.unfinished()) ask('unfinished');
      else if (value === ended || value === undefined) ask('nothing', value === ended);
      else host('return', toJson(value));
    } catch (error) {
      if (error instanceof Unfit) ask('unfit', error.kind, error.path);
      else ask('notJson', String((error as Error | undefined)?.message));
    }
  }

  function reject(error: unknown): void {
    if (error instanceof Error) ask('threw', `${error.name}: ${error.message}`, String(error.stack));
    else ask('threw', show(error), '');
  }

  return {
    reject,
    async start(script, inputs, integers) {
      try {
        const given = readInputs(inputs, integers);
        if (inputs.includes('"type":"file"')) equip(given);
        resolve(await script(given, ended)());
      } catch (error) {
        reject(error);
      }
    },
    nextWait: timers.nextWait,
    fireTimer() {
      try {
        loose.watch(timers.fire());
      } catch (error) {
        reject(error);
      }
    },
  };
}
