/** Runs an access to localStorage or sessionStorage, which throw when blocked or full. Undefined if it did. */
export function tryStorage<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}
