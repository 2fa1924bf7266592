/** The browser frees a lock when its tab closes, which is how other tabs tell that work was cut off. Plain HTTP has none. */
export function holding<T>(name: string, work: () => Promise<T>, options: LockOptions = {}): Promise<T> {
  return navigator.locks?.request(name, options, work) ?? work();
}
