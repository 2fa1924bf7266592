import { setMaxListeners } from 'node:events';
import { credentialVariable } from '../adapters/host/credential-variable.ts';
import { createNodeHost, type NodeHostOptions } from '../adapters/host/node-host.ts';
import { redactor } from '../adapters/http/redact.ts';
import { secrecyOf } from '../adapters/models/secrecy.ts';
import type { Clean } from '../adapters/recording/tape.ts';
import type { Host } from '../core/engine/host.ts';
import type { FlowFile } from '../core/flow/types.ts';
import { isObject } from '../core/json.ts';
import type { Flags } from './options.ts';

/** The Host that the environment and the flags describe, and what removes its secrets from a recording. */
export function commandHost(file: FlowFile, { demo, approve }: Flags): { host: Host; clean: Clean } {
  const { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey } = process.env;
  const connection = baseURL || apiKey ? { baseURL: baseURL || 'https://api.openai.com/v1', apiKey } : undefined;
  const credentials = credentialsFor(file);
  const keys = secrecyOf(apiKey ? [apiKey] : []).secrets;
  return {
    host: createNodeHost(file, { connection, demo, approve, credentials }),
    clean: redactor([...keys, ...Object.values(credentials).map(({ value }) => value)]),
  };
}

export function withModel(host: Host, model: string | undefined): Host {
  return model ? { ...host, model: (request, context) => host.model({ ...request, model }, context) } : host;
}

/** Aborts at the first Ctrl+C. A second one ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  // Every row under way listens.
  setMaxListeners(0, controller.signal);
  return controller.signal;
}

function credentialsFor({ flows }: FlowFile): NonNullable<NodeHostOptions['credentials']> {
  const used = flows.flatMap(({ nodes }) => nodes.map(({ config }) => config.credential)).filter(isObject);
  const found = used.flatMap(({ name }) => {
    if (typeof name !== 'string') return [];
    const variable = [`TABLOOM_CREDENTIAL_${name}`, credentialVariable(name)].find((each) => process.env[each]);
    if (!variable) return [];
    const origins = (process.env[`${variable}_ORIGIN`] ?? '').split(/[\s,]+/).filter(Boolean);
    return [[name, { value: process.env[variable]!, origins }] as const];
  });
  return Object.fromEntries(found);
}
