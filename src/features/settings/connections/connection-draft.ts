import { reservedFieldIn } from '../../../adapters/models/connection.ts';
import { presetHint } from '../../../adapters/models/messages.ts';
import { presetOf, type Preset } from '../../../adapters/models/presets.ts';
import { isSecretName } from '../../../adapters/secrets/guess.ts';
import { isObject, tryParseJson, type JsonObject } from '../../../core/json.ts';
import { linesOf } from '../../../core/text.ts';
import { freeName } from '../../../workspace/settings/free-name.ts';
import { webOrigin } from '../../../workspace/settings/origins.ts';
import type { SavedConnection } from '../../../workspace/settings/store.ts';
import { t } from '../messages.ts';

export interface Draft extends Omit<SavedConnection, 'secret' | 'body'> {
  key: string;
  headers: string;
  /** JSON text, or blank. */
  body: string;
  /** The origin that the key and headers were given for. Unset until a secret is entered at, or sent to, an address. */
  keyOrigin: string | undefined;
  tabOnly: boolean;
}

export function draftOf({ secret, body, ...connection }: SavedConnection): Draft {
  const headers = Object.entries(secret?.headers ?? {}).map(([name, value]) => `${name}: ${value}`);
  return {
    ...connection,
    preset: presetOf(connection).id,
    key: secret?.value ?? '',
    headers: headers.join('\n'),
    body: body ? JSON.stringify(body, null, 2) : '',
    keyOrigin: secret?.origins[0],
    tabOnly: secret?.tabOnly ?? false,
  };
}

export function nameFor({ id, label }: Preset, others: SavedConnection[]): string {
  return freeName(id === 'custom' ? t('myServer') : label, others);
}

export function hasSecret({ key, headers }: Draft): boolean {
  return (key + headers).trim() !== '';
}

/** The address has moved away from where the key was meant to go. */
export function isHeldBack(draft: Draft): boolean {
  return hasSecret(draft) && draft.keyOrigin !== undefined && draft.keyOrigin !== webOrigin(draft.baseURL);
}

export function withKeyBound(draft: Draft): Draft {
  return { ...draft, keyOrigin: hasSecret(draft) && !addressFault(draft) ? webOrigin(draft.baseURL) : undefined };
}

/** A secret is for the address that stood there when it was entered. */
export function changeDraft(draft: Draft, changes: Partial<Draft>): Draft {
  const next = { ...draft, ...changes };
  // Headers that were given for another address do not move with a new key.
  const headersStay = isHeldBack(draft) && next.headers.trim() !== '';
  const entered = ('key' in changes && !headersStay) || !hasSecret(draft);
  return entered ? withKeyBound(next) : next;
}

function headersOf({ headers }: Draft): (RegExpExecArray | null)[] {
  return linesOf(headers).map((line) => /^([\w-]+)\s*:\s*(.+)$/.exec(line));
}

export function addressFault({ baseURL }: Draft): string | false {
  if (!webOrigin(baseURL)) return t('badAddress');
  // A placeholder left in a preset's address would send the key to a stranger's host.
  if (baseURL.includes('//RESOURCE.')) return presetHint('azure');
  const { username, password, searchParams } = new URL(baseURL);
  return Boolean(username || password || [...searchParams.keys()].some(isSecretName)) && t('secretInAddress');
}

function bodyOf({ body }: Draft): JsonObject | undefined {
  const value = tryParseJson(body);
  return isObject(value) ? value : undefined;
}

function bodyFault(draft: Draft): string | false {
  const body = bodyOf(draft);
  if (!body) return draft.body.trim() !== '' && t('badBody');
  const field = reservedFieldIn(body);
  return field !== undefined && t('reservedField', { field });
}

export type Faults = Partial<Record<'name' | 'baseURL' | 'key' | 'model' | 'headers' | 'body', string | false>>;

export function faultsOf(draft: Draft, others: SavedConnection[]): Faults {
  const name = draft.name.trim();
  return {
    name: !name ? t('required') : others.some((other) => other.name === name) && t('nameTaken'),
    baseURL: addressFault(draft),
    key: presetOf(draft).needsKey && !hasSecret(draft) && t('required'),
    model: !draft.model?.trim() && t('required'),
    headers: headersOf(draft).includes(null) && t('badHeaders'),
    body: bodyFault(draft),
  };
}

export function connectionOf(draft: Draft): SavedConnection {
  const { key, headers: _headers, keyOrigin, tabOnly, ...connection } = draft;
  const headers = Object.fromEntries(headersOf(draft).flatMap((match) => (match ? [match.slice(1, 3)] : [])));
  const origins = [keyOrigin ?? new URL(draft.baseURL).origin];
  return {
    ...connection,
    name: draft.name.trim(),
    baseURL: draft.baseURL.trim(),
    model: draft.model?.trim(),
    body: bodyOf(draft),
    // Left unset, the provider is recognised from the address.
    preset: draft.preset === 'custom' ? undefined : draft.preset,
    keyless: !hasSecret(draft),
    secret: hasSecret(draft)
      ? { id: '', value: key.trim().replace(/^Bearer\s+/i, ''), headers, origins, tabOnly }
      : undefined,
  };
}
