import type { CredentialRef } from '../engine/host.ts';
import type { NodeKind, ResourceSettings } from '../engine/kind.ts';
import type { StateScope } from '../engine/state.ts';
import type { Template } from '../references/template.ts';

/** What a node names outside its flow. Each is unset if the kind has no such setting, and empty if none is chosen. */
export interface Resources {
  url?: Template | string;
  credential?: CredentialRef;
  localServer?: string;
  /** Empty for the default connection. */
  connection?: string;
  model?: string;
  knowledgeBase?: string;
  /** Without a version, the latest published one. */
  subflow?: { id: string; version?: number };
  stateScope?: StateScope;
}

const none: Resources = {};

/** `config` is the parsed one, so that a setting's default counts too. */
export function resourcesOf({ kind, config }: { kind: NodeKind | undefined; config: unknown }): Resources {
  if (!kind?.resources) return none;
  const { url, credential, connection, model, knowledgeBase, subflow, version, stateScope } = kind.resources;
  const read = <T>(key: string | undefined, unchosen?: T): T | undefined =>
    key === undefined ? undefined : ((config as Record<string, T | undefined>)[key] ?? unchosen);
  const id = read(subflow, '');
  return {
    url: read(url, ''),
    credential: read(credential),
    localServer: read(kind.resources.localServer, ''),
    connection: read(connection, ''),
    model: read(model, ''),
    knowledgeBase: read(knowledgeBase, ''),
    subflow: id === undefined ? undefined : { id, version: read(version) },
    stateScope: read(stateScope),
  };
}

export const requestParts = ['url', 'query', 'headers', 'body'] as const satisfies (keyof ResourceSettings)[];

/** The part of a request that a place in a node belongs to, if any. Only these may hold credentials. */
export function requestPartAt(
  kind: NodeKind | undefined,
  [section, key]: readonly unknown[],
): (typeof requestParts)[number] | undefined {
  return section === 'config' && key ? requestParts.find((part) => kind?.resources?.[part] === key) : undefined;
}
