import { redactor } from '../../adapters/http/redact.ts';
import { isSecretName } from '../../adapters/http/secrets.ts';
import { secrecyOf } from '../../adapters/models/secrecy.ts';
import { useSettings } from './store.ts';

/** Every stored key and credential. A stand-in key such as "ollama" is an ordinary word, and is left out. */
export function secretValues(): string[] {
  const { connections, credentials } = useSettings.getState();
  const keys = connections.flatMap(({ secret }) => [
    secret?.value ?? '',
    ...Object.entries(secret?.headers ?? {}).flatMap(([name, value]) =>
      isSecretName(name) ? value.replace(/^Bearer /i, '') : [],
    ),
  ]);
  return [...secrecyOf(keys).secrets, ...credentials.flatMap(({ secret }) => secret?.value ?? [])];
}

/** False for a word such as `demo` or `position`. Removing one from every flow and record would corrupt them. */
export function isDistinctive(secret: string): boolean {
  return !/^(.{0,7}|[a-z]{8,15})$/i.test(secret);
}

function createRedactor(): <T>(value: T) => T {
  return redactor(secretValues().filter(isDistinctive));
}

let redact = createRedactor();
useSettings.subscribe(() => (redact = createRedactor()));

/** A copy of JSON data without any stored key or credential. A server's echo loses even an ordinary word, on arrival. */
export function withoutSecrets<T>(value: T): T {
  return redact(value);
}
