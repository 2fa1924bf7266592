// Runs inside QuickJS, once, before the snapshot. Its neighbours load the first time a script touches what they define.
export default (host) => {
  'use strict';
  const { parse, stringify } = JSON;
  const { defineProperty } = Object;
  // oxlint-disable-next-line no-eval -- QuickJS's own, not the page's
  const globalEval = globalThis.eval;
  const loaded = { __proto__: null };

  function ask(operation, ...values) {
    const reply = host(operation, stringify(values));
    if (typeof reply === 'number') return reply;
    const { value, error } = parse(reply);
    if (!error) return value;
    const Type = { TypeError, RangeError, SyntaxError }[error.name] ?? Error;
    throw Object.assign(new Type(error.message), { name: error.name });
  }

  const load = (name) => (loaded[name] ??= globalEval(ask('source', name).replace('export default', ''))(ask, load));
  const define = (target, name, value) => defineProperty(target, name, { value, writable: true, configurable: true });

  const globals = {
    clone: ['structuredClone'],
    console: ['console'],
    encoding: ['atob', 'btoa', 'TextEncoder', 'TextDecoder'],
    intl: ['Intl'],
    random: ['crypto'],
    timers: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'],
    url: ['URL', 'URLSearchParams'],
  };
  for (const [file, names] of Object.entries(globals)) {
    for (const name of names) {
      defineProperty(globalThis, name, {
        configurable: true,
        get: () => load(file)[name],
        set: (value) => define(globalThis, name, value),
      });
    }
  }

  const localized = [
    [Number, 'toLocaleString'],
    [BigInt, 'toLocaleString'],
    [Array, 'toLocaleString'],
    [Date, 'toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'],
    [String, 'toLocaleUpperCase', 'toLocaleLowerCase'],
  ];
  for (const [Type, ...methods] of localized) {
    for (const method of methods) {
      define(Type.prototype, method, function (...values) {
        return load('intl').localized[Type.name](this, method, ...values);
      });
    }
  }

  // Kept short, since a sort calls it for every pair.
  define(String.prototype, 'localeCompare', function (other, locales, options) {
    const settings = locales || options ? stringify([locales, options]) : '[]';
    return ask('compare', settings, `${this}`, `${other}`);
  });

  Math.random = () => load('random').random();

  // Built on Date, so that it is recorded and replayed with it.
  const { now } = Date;
  let origin;
  define(globalThis, 'performance', {
    now() {
      const time = now();
      return time - (origin ??= time);
    },
  });

  function reject(error) {
    if (error instanceof Error) ask('threw', `${error.name}: ${error.message}`, String(error.stack));
    else ask('threw', load('console').show(error), '');
  }

  // Set only once the script is over. A replacer function would do the same, at several times the cost.
  const conversions = [
    [Map, (map) => ([...map.keys()].some((key) => Object(key) === key) ? [...map] : Object.fromEntries(map))],
    [Set, (set) => [...set]],
    [Object.getPrototypeOf(Uint8Array), (array) => [...array]],
    [Iterator, (iterator) => [...iterator]],
    [BigInt, (big) => (Number.isSafeInteger(Number(big)) ? Number(big) : String(big))],
    [RegExp, String],
    [Error, (error) => Object.assign({ name: error.name, message: error.message }, error)],
    [Promise, () => refuse('a Promise without await')],
  ];

  function refuse(reason) {
    throw new TypeError(reason);
  }

  function resolve(value) {
    try {
      if (typeof value === 'function' || typeof value === 'symbol') refuse(`a ${typeof value}`);
      for (const [{ prototype }, convert] of conversions) {
        prototype.toJSON ??= function () {
          return convert(this);
        };
      }
      host('return', stringify(value) ?? 'null');
    } catch (error) {
      ask('notJson', String(error?.message));
    }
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
    nextWait: () => loaded.timers?.nextWait(),
    fireTimer() {
      try {
        loaded.timers.fire();
      } catch (error) {
        reject(error);
      }
    },
  };
};
