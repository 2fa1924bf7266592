export function withoutSecrets<T>(value: T): T {
  return value;
}
