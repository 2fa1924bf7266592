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

let redact = redactor(secretValues());
useSettings.subscribe(() => (redact = redactor(secretValues())));

/** A copy of JSON data without any stored key or credential. */
export function withoutSecrets<T>(value: T): T {
  return redact(value);
}
