import * as z from 'zod/mini';
import type { CredentialRef } from '../../core/engine/host.ts';
import type { Finding } from '../../core/engine/kind.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { Template } from '../../core/references/template.ts';
import { isBlank } from './body.ts';
import { errors } from './errors.ts';

export const credential: z.ZodMiniType<CredentialRef> = z.object({
  name: z.string().check(z.minLength(1)),
  type: z._default(z.enum(['bearer', 'basic', 'header', 'query']), 'bearer'),
  key: z.optional(z.string()),
});

/** The names of the credentials that a node sends, as its `credential` or as `{{credentials.NAME}}`. */
export function credentialsOf({ kind, config }: Pick<FlowNode, 'kind' | 'config'>): string[] {
  if (kind !== 'http' && kind !== 'mcp') return [];
  const settings = new Template([config.url, config.query, config.headers, config.body].map((part) => part ?? null));
  const placed = settings.credentials.flatMap(({ reference }) => reference.path.slice(0, 1).map(String));
  const chosen = credential.safeParse(config.credential).data;
  return [...new Set([...(chosen ? [chosen.name] : []), ...placed])];
}

/** The problems of any node that calls a server. */
export function serverFindings(config: { url: Template; credential?: CredentialRef }): Finding[] {
  const { type, key } = config.credential ?? {};
  return [
    ...(isBlank(config.url) ? [{ at: ['config', 'url'], failure: errors.noUrl() }] : []),
    ...((type === 'header' || type === 'query') && !key
      ? [{ at: ['config', 'credential'], failure: errors.noKey() }]
      : []),
  ];
}
