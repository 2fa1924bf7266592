import { redact } from '../../adapters/http/redact.ts';
import { findSecret } from '../../adapters/http/secrets.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { isObject, type JsonObject } from '../../core/json.ts';
import { configsOf, editConfigs } from '../settings/edit-configs.ts';
import { isDistinctive } from '../settings/without-secrets.ts';

/** Removes typed secrets without storing them. One that is an ordinary word goes only from where it was typed. */
export function blankSecrets(file: FlowFile): FlowFile {
  return redact(editConfigs(file, blankRequest), configsOf(file).flatMap(typedSecrets).filter(isDistinctive));
}

function typedSecrets(config: JsonObject): string[] {
  const found = findSecret(config);
  return found ? [found.value, ...typedSecrets(found.config)] : [];
}

function blankRequest(config: JsonObject): JsonObject {
  const secrets = typedSecrets(config);
  const blanked = { ...config };
  for (const place of ['url', 'headers', 'query']) {
    const part = config[place];
    if (part === undefined) continue;
    blanked[place] = isObject(part)
      ? Object.fromEntries(Object.entries(part).map(([name, value]) => [name, redact(value, secrets)]))
      : redact(part, secrets);
  }
  return blanked;
}
