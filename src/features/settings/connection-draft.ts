import { isSecretName } from '../../adapters/secrets/guess.ts';
import { presetHint } from '../../adapters/models/messages.ts';
import { presetOf, type Preset } from '../../adapters/models/presets.ts';
import { freeName } from './free-name.ts';
import { linesOf } from './lines.ts';
import { t } from './messages.ts';
import { webOrigin } from './origins.ts';
import type { SavedConnection } from './store.ts';

export interface Draft extends Omit<SavedConnection, 'secret'> {
  key: string;
  headers: string;
  /** The origin that the key and headers were given for. Unset until a secret is entered at, or sent to, an address. */
  keyOrigin: string | undefined;
  tabOnly: boolean;
}

export function draftOf({ secret, ...connection }: SavedConnection): Draft {
  const headers = Object.entries(secret?.headers ?? {}).map(([name, value]) => `${name}: ${value}`);
  return {
    ...connection,
    preset: presetOf(connection).id,
    key: secret?.value ?? '',
    headers: headers.join('\n'),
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
  // A preset's placeholder would be a stranger's host.
  if (baseURL.includes('//RESOURCE.')) return presetHint('azure');
  const { username, password, searchParams } = new URL(baseURL);
  return Boolean(username || password || [...searchParams.keys()].some(isSecretName)) && t('secretInAddress');
}

export type Faults = Partial<Record<'name' | 'baseURL' | 'key' | 'model' | 'headers', string | false>>;

export function faultsOf(draft: Draft, others: SavedConnection[]): Faults {
  const name = draft.name.trim();
  return {
    name: !name ? t('required') : others.some((other) => other.name === name) && t('nameTaken'),
    baseURL: addressFault(draft),
    key: presetOf(draft).needsKey && !hasSecret(draft) && t('required'),
    model: !draft.model?.trim() && t('required'),
    headers: headersOf(draft).includes(null) && t('badHeaders'),
  };
}

export function connectionOf(draft: Draft): SavedConnection {
  const { key, headers: _headers, keyOrigin, tabOnly, ...connection } = draft;
  const headers = Object.fromEntries(headersOf(draft).flatMap((match) => (match ? [[match[1]!, match[2]!]] : [])));
  const origins = [keyOrigin ?? new URL(draft.baseURL).origin];
  return {
    ...connection,
    name: draft.name.trim(),
    baseURL: draft.baseURL.trim(),
    model: draft.model?.trim(),
    // Left unset, the provider is recognised from the address.
    preset: draft.preset === 'custom' ? undefined : draft.preset,
    keyless: !hasSecret(draft),
    secret: hasSecret(draft)
      ? { id: '', value: key.trim().replace(/^Bearer\s+/i, ''), headers, origins, tabOnly }
      : undefined,
  };
}
