type Callback = (...values: unknown[]) => unknown;
type Iterated = { forEach: (callback: unknown, self?: unknown) => void };

export interface LoosePromises {
  /** Takes a value that the script has let go of. */
  watch: (value: unknown) => void;
  /** What a marked script calls. It assigns to `value` what it lets go of. */
  receiver: () => { value: unknown };
  /** Whether a loop's async callback is still under way. */
  unfinished: () => boolean;
}

/** QuickJS tells nobody of a rejection that is not handled, so promises that nothing can await are watched here. */
export function createLoosePromises(reject: (error: unknown) => void): LoosePromises {
  let underWay = 0;
  let receiver: { value: unknown } | undefined;

  function watchRound(value: unknown): void {
    if (!(value instanceof Promise)) return;
    underWay++;
    value.then(() => underWay--, reject);
  }

  function watch(value: unknown): void {
    if (value instanceof Promise) value.catch(reject);
    // What `list.map(async …)` gives.
    else if (Array.isArray(value) && value[0] instanceof Promise) for (const round of value) watchRound(round);
  }

  /** `forEach` drops what its callback gives. Watching that slows it, so only a marked script pays. */
  function begin(): { value: unknown } {
    for (const { prototype } of [Array, Map, Set] as { prototype: unknown }[]) {
      const { forEach } = prototype as Iterated;
      (prototype as Iterated).forEach = function (callback, self) {
        const watched: Callback = (...values) => watchRound((callback as Callback).apply(self, values));
        forEach.call(this, typeof callback === 'function' ? watched : callback);
      };
    }
    return Object.defineProperty({ value: undefined }, 'value', { set: watch });
  }

  return { watch, receiver: () => (receiver ??= begin()), unfinished: () => underWay > 0 };
}
