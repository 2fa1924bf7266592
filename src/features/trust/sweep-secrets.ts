import { redactedMark } from '../../adapters/http/redact.ts';
import { findSecret } from '../../adapters/http/secrets.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';
import { configsOf, editConfigs } from '../settings/edit-configs.ts';
import { storeFoundSecret } from '../settings/store-found-secret.ts';

/**
 * Moves secrets that were typed into headers and URLs into credentials. A node has one credential, so a further secret
 * stays where it is and keeps working. It is stored all the same, which lets `withoutSecrets` remove it.
 */
export async function sweepSecrets(file: FlowFile): Promise<FlowFile> {
  const swept = new Map<JsonObject, JsonObject>();
  for (const config of configsOf(file)) {
    for (let found = findSecret(config); found; found = findSecret(found.config)) {
      // An export has removed this one already.
      if (found.value === redactedMark) continue;
      const credential = await storeFoundSecret(found);
      if (!config.credential && !swept.has(config)) swept.set(config, { ...found.config, credential });
    }
  }
  return swept.size === 0 ? file : editConfigs(file, (config) => swept.get(config) ?? config);
}
