/** Everything that can be reached from `starts`, them included. */
export function reachableFrom<T>(starts: Iterable<T>, next: (item: T) => Iterable<T>): Set<T> {
  const seen = new Set(starts);
  for (const item of seen) for (const other of next(item)) seen.add(other);
  return seen;
}

/** Kahn's order: each item after all that lead to it. Items on or behind a cycle are left out. */
export function sortTopologically<T extends { index: number }>(
  items: readonly T[],
  next: (item: T) => readonly T[],
): T[] {
  const waiting = new Int32Array(items.length);
  for (const item of items) for (const other of next(item)) waiting[other.index]!++;
  const order = items.filter((item) => waiting[item.index] === 0);
  for (const item of order) for (const other of next(item)) if (--waiting[other.index]! === 0) order.push(other);
  return order;
}

/** One cycle among the items that `order` left out, with its first item repeated at the end. */
export function findCycle<T>(
  items: readonly T[],
  order: readonly T[],
  previous: (item: T) => readonly T[],
): [T, ...T[]] | undefined {
  if (order.length === items.length) return undefined;
  const sorted = new Set(order);
  const isLeftOut = (item: T): boolean => !sorted.has(item);
  const trail = new Set<T>();
  let item = items.find(isLeftOut);
  for (; item !== undefined && !trail.has(item); item = previous(item).find(isLeftOut)) trail.add(item);
  const walked = [...trail];
  return item === undefined ? undefined : [item, ...walked.slice(walked.indexOf(item)).reverse()];
}
