import type { CredentialRef } from '../../core/engine/host.ts';
import type { FlowFile } from '../../core/flow/types.ts';

/** A value that may be stored as a credential, once the user agrees. */
export type NewCredential = {
  credential: CredentialRef;
  value: string;
  /** Unset when the URL is relative or its host is a reference: the user must then say where the secret may go. */
  origin: string | undefined;
};

export function originOf(url: string): string | undefined {
  const start = /^https?:\/\/[^/?#]+/i.exec(url)?.[0].replace(/\/\/.*@/, '//');
  return start && !start.includes('{') && URL.canParse(start) ? new URL(start).origin : undefined;
}

/** A name that also works in an environment variable: `api_example_com`. */
export function credentialName(origin: string | undefined): string {
  return origin ? new URL(origin).host.replace(/[^a-z0-9]+/g, '_') : 'api';
}

/** The secrets that another product's file held. They stay beside the converted file, which names them as credentials. */
export const carriedSecrets = new WeakMap<FlowFile, NewCredential[]>();
