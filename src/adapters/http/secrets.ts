import type { CredentialRef } from '../../core/engine/host.ts';
import { isObject, type JsonObject } from '../../core/json.ts';
import { percentDecoded } from '../../core/text.ts';
import { credentialName, originOf } from '../secrets/new-credential.ts';
import { fromBase64 } from './base64.ts';

export type FoundSecret = {
  /** The config without the secret, naming the credential instead. */
  config: JsonObject;
  credential: CredentialRef;
  value: string;
  /** Unset when the URL is relative or its host is a reference: the user must then say where the secret may go. */
  origin: string | undefined;
};

type Finding = { config: JsonObject; type: CredentialRef['type']; key?: string; value: string };

const secretName =
  /(api|access|auth|app|client|secret|private|subscription|functions|session|security|bearer|master)[-_]?(key|token|secret)$|^(x-)?(key|token|secret|auth|appid|password|passwd|authorization|sig|signature)$|^x-(?!.*(csrf|xsrf|idempotency|page|continuation|next|cache|partition)).*-(token|key|secret)$/i;

/** Whether a header or query parameter of this name usually carries a secret. */
export function isSecretName(name: string): boolean {
  return secretName.test(name);
}

/**
 * Finds a secret typed straight into a header, the query or the URL of an `http` or `mcp` config.
 * A node has one credential, so `config.credential` is replaced. Call it again on the result to learn of a second secret.
 */
export function findSecret(config: JsonObject): FoundSecret | undefined {
  const url = typeof config.url === 'string' ? config.url.trim() : '';
  const found =
    inRecord(config, 'headers') ?? inUserInfo(config, url) ?? inUrl(config, url) ?? inRecord(config, 'query');
  if (!found) return undefined;
  const { type, key, value } = found;
  const origin = originOf(url);
  const credential: CredentialRef = { name: credentialName(origin), type, ...(key && { key }) };
  return { config: { ...found.config, credential }, credential, value, origin };
}

export { credentialName, originOf };

/** A value with a reference is computed at run time, and is no secret of the file's. */
function isTyped(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '' && !/(?<!\\)\{\{|^\s*\$\(/.test(value);
}

function unescaped(value: string): string {
  return value.trim().replaceAll('\\{{', '{{');
}

function inRecord(config: JsonObject, place: 'headers' | 'query'): Finding | undefined {
  const record = config[place];
  const entries = isObject(record) ? Object.entries(record) : [];
  for (const [key, written] of entries) {
    if (!isSecretName(key) || !isTyped(written) || /^(bearer|basic)$/i.test(written.trim())) continue;
    const rest = { ...config, [place]: Object.fromEntries(entries.filter(([name]) => name !== key)) };
    const value = unescaped(written);
    if (place === 'query') return { config: rest, type: 'query', key, value };
    return { config: rest, ...((/^authorization$/i.test(key) && fromScheme(value)) || { type: 'header', key, value }) };
  }
  return undefined;
}

function fromScheme(header: string): Pick<Finding, 'type' | 'value'> | undefined {
  const [, scheme = '', value = ''] = /^(bearer|basic)\s+(.+)$/i.exec(header) ?? [];
  if (scheme.toLowerCase() !== 'basic') return scheme ? { type: 'bearer', value } : undefined;
  try {
    return { type: 'basic', value: new TextDecoder('utf-8', { fatal: true }).decode(fromBase64(value)) };
  } catch {
    return undefined;
  }
}

function inUserInfo(config: JsonObject, url: string): Finding | undefined {
  const [, scheme, user, rest] = /^(https?:\/\/)([^/?#]+)@(.*)$/is.exec(url) ?? [];
  if (!isTyped(user)) return undefined;
  const value = percentDecoded(user.includes(':') ? user : `${user}:`);
  return { config: { ...config, url: `${scheme}${rest}` }, type: 'basic', value };
}

function inUrl(config: JsonObject, url: string): Finding | undefined {
  const [, path = '', search = '', hash = ''] = /^([^?#]*)\?([^#]*)(.*)$/s.exec(url) ?? [];
  const pairs = search.split('&');
  for (const pair of pairs) {
    const [key = '', value] = [...new URLSearchParams(pair.replaceAll('+', '%2B'))][0] ?? [];
    if (!isSecretName(key) || !isTyped(value)) continue;
    const rest = pairs.filter((other) => other !== pair).join('&');
    return { config: { ...config, url: path + (rest && `?${rest}`) + hash }, type: 'query', key, value };
  }
  return undefined;
}
