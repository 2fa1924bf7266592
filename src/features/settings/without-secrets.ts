import { redactor } from '../../adapters/http/redact.ts';
import { isSecretName } from '../../adapters/http/secrets.ts';
import { secrecyOf } from '../../adapters/models/secrecy.ts';
import { currentSettings, type Settings } from './store.ts';

export type Redact = <T>(value: T) => T;

const known = new WeakMap<Settings, { values: string[]; redact: Redact }>();

/** Every stored key and credential. A stand-in key such as "ollama" is an ordinary word, and is left out. */
export function secretsOf(settings: Settings): { values: string[]; redact: Redact } {
  if (!known.has(settings)) {
    const keys = settings.connections.flatMap(({ secret }) => [
      secret?.value ?? '',
      ...Object.entries(secret?.headers ?? {}).flatMap(([name, value]) =>
        isSecretName(name) ? value.replace(/^Bearer /i, '') : [],
      ),
    ]);
    const values = [...secrecyOf(keys).secrets, ...settings.credentials.flatMap(({ secret }) => secret?.value ?? [])];
    known.set(settings, { values, redact: redactor(values) });
  }
  return known.get(settings)!;
}

/** A copy of JSON data without any stored key or credential. */
export async function withoutSecrets<T>(value: T): Promise<T> {
  return secretsOf(await currentSettings()).redact(value);
}
