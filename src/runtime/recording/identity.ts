import { cached } from '../../core/cached.ts';
/**
 * Numbers JSON values so that equal ones get the same number.
 * An object is read once, so each request of an agent costs only its new messages. Values must not change afterwards.
 */
export class Identities {
  private readonly scalars = new Map<unknown, number>();
  private readonly shapes = new Map<unknown, number>();
  private readonly seen = new WeakMap<object, number>();
  private readonly keyOrder: 'counts' | 'ignored';

  /** What is stored must come back with its keys in order, as that shows in any text that is made from it. */
  constructor(keyOrder: 'counts' | 'ignored') {
    this.keyOrder = keyOrder;
  }

  of(value: unknown): number {
    if (typeof value !== 'object' || value === null) return this.number(this.scalars, value);
    return cached(this.seen, value, () => this.number(this.shapes, this.shapeOf(value)));
  }

  private shapeOf(value: object): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.of(item)).join()}`;
    const present = Object.entries(value).filter(([, part]) => part !== undefined);
    const members = present.map(([key, part]) => `${this.of(key)}:${this.of(part)}`);
    return (this.keyOrder === 'counts' ? members : members.sort()).join();
  }

  private number(numbers: Map<unknown, number>, key: unknown): number {
    return cached(numbers, key, () => this.scalars.size + this.shapes.size);
  }
}
