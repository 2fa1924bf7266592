export interface ShelfLimits {
  /** A text goes this long after it was last set. */
  keepMs: number;
  /** Past this, the oldest texts go. */
  maxBytes?: number;
}

/**
 * Texts that expire, which several processes may share. A key is a short name of lower-case letters, digits and `-`.
 * Whatever has resolved survives the process. With `durable` it survives the machine too, as far as the store can say.
 */
export interface Shelf {
  get(key: string): Promise<string | undefined>;
  set(key: string, text: string, durable?: boolean): Promise<unknown>;
  /** Sets the key unless it is set, and then gives what it holds. Of all who claim a key at once, one gets undefined. */
  claim(key: string, text: string, durable?: boolean): Promise<string | undefined>;
  delete(key: string): Promise<unknown>;
  /** The latest first. */
  keys(most: number): Promise<string[]>;
  /** Adds to a counter, which starts at 0, and gives the sum. */
  count(key: string, amount: number): Promise<number>;
}
