import { createNodeHost, type NodeHostOptions } from '../adapters/host/node-host.ts';
import type { Host } from '../core/engine/host.ts';
import type { FlowFile } from '../core/flow/types.ts';
import { isObject } from '../core/json.ts';
import type { Flags } from './options.ts';

/** The Host that the environment and the flags describe. */
export function commandHost(file: FlowFile, { model, demo, approve }: Flags): Host {
  const { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey } = process.env;
  const connection = baseURL || apiKey ? { baseURL: baseURL || 'https://api.openai.com/v1', apiKey } : undefined;
  const host = createNodeHost(file, { connection, demo, approve, credentials: credentialsFor(file) });
  return model ? { ...host, model: (request, context) => host.model({ ...request, model }, context) } : host;
}

/** The credential `shop-api` is in TABLOOM_CREDENTIAL_SHOP_API. */
function credentialsFor({ flows }: FlowFile): NodeHostOptions['credentials'] {
  const used = flows.flatMap(({ nodes }) => nodes.map(({ config }) => config.credential)).filter(isObject);
  const found = used.flatMap(({ name }) => {
    if (typeof name !== 'string') return [];
    const spellings = [name, name.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '_')].map(
      (each) => `TABLOOM_CREDENTIAL_${each}`,
    );
    const variable = spellings.find((each) => process.env[each]);
    if (!variable) return [];
    const origins = (process.env[`${variable}_ORIGIN`] ?? '').split(/[\s,]+/).filter(Boolean);
    return [[name, { value: process.env[variable]!, origins }] as const];
  });
  return Object.fromEntries(found);
}
