import { parseCurl } from '../../adapters/http/curl.ts';
import type { JsonObject } from '../../core/json.ts';
import { toast } from '../../ui/toast.tsx';
import { addNode } from '../canvas/actions.ts';
import { storeFoundSecret } from '../settings/store-found-secret.ts';
import { t } from './messages.ts';

/** An HTTP request's config from a cURL command. Its secret is stored, and the user is told what was left out. */
export async function configFromCurl(command: string): Promise<JsonObject> {
  const { config, forbiddenHeaders, secrets } = parseCurl(command);
  const [secret, ...others] = secrets;
  const credential = secret && (await storeFoundSecret({ ...secret, config }));
  const omissions = [
    forbiddenHeaders.length > 0 && t('headersDropped', { names: forbiddenHeaders.join(', ') }),
    others.length > 0 &&
      t('secretsDropped', { names: others.map((other) => other.credential.key ?? other.credential.type).join(', ') }),
  ].filter(Boolean);
  if (omissions.length > 0) toast(omissions.join(' '), { tone: 'warning', durationMs: 20_000 });
  if (!credential) return config;
  toast(t('secretMoved', { name: credential.name }), { tone: 'success' });
  return { ...config, credential };
}

export async function addCurlNode(command: string): Promise<void> {
  addNode({ kind: 'http', config: await configFromCurl(command) });
}
