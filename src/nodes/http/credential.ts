import * as z from 'zod/mini';
import type { CredentialRef } from '../../core/engine/host.ts';
import type { Finding } from '../../core/engine/kind.ts';
import type { Template } from '../../core/references/template.ts';
import { isBlank } from './body.ts';
import { errors } from './errors.ts';

export const credential: z.ZodMiniType<CredentialRef> = z.object({
  name: z.string().check(z.minLength(1)),
  type: z._default(z.enum(['bearer', 'basic', 'header', 'query']), 'bearer'),
  key: z.optional(z.string()),
});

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
