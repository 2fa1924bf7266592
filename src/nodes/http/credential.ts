import * as z from 'zod/mini';
import { addressFault } from '../../core/address/fault.ts';
import type { CredentialRef } from '../../core/engine/host.ts';
import type { Finding } from '../../core/engine/kind.ts';
import type { Failure } from '../../core/failure.ts';
import { toText, type Json, type Path } from '../../core/json.ts';
import { errors as referenceErrors } from '../../core/references/errors.ts';
import type { Reference } from '../../core/references/parse.ts';
import { redactedMark } from '../../core/references/redactions.ts';
import { Template } from '../../core/references/template.ts';
import { isBlank } from './body.ts';
import { errors } from './errors.ts';

export const credential: z.ZodMiniType<CredentialRef> = z.object({
  name: z.string().check(z.minLength(1)),
  type: z._default(z.enum(['bearer', 'basic', 'header', 'query']), 'bearer'),
  key: z.optional(z.string()),
});

type Server = { url: Template; headers: Template; query?: Template; body?: Template; credential?: CredentialRef };

const example = '{{credentials.NAME}}';

/** The problems of any node that calls a server. */
export function serverFindings({ url, headers, query, body, credential }: Server, to: 'http' | 'mcp'): Finding[] {
  const findings: Finding[] = [];
  const report = (failure: Failure, ...at: Path): void => void findings.push({ at: ['config', ...at], failure });
  if (isBlank(url)) report(errors.noUrl(), 'url');
  else findings.push(...addressFindings(url, to));
  if ((credential?.type === 'header' || credential?.type === 'query') && !credential.key)
    report(errors.noKey(), 'credential');

  for (const [key, setting] of Object.entries({ url, headers, query, body })) {
    for (const { reference, at } of setting?.credentials ?? []) {
      const isPlain = reference.path.length === 1 && reference.fallback === undefined;
      if (!isPlain) report(referenceErrors.credentialForm({ example }), key, ...at);
    }
  }
  if (url.credentials.some(({ reference }) => !isPastHost(url, reference))) report(errors.credentialInHost(), 'url');

  if (/(?:[/=:]|^)(?:\[|%5B)redacted(?:]|%5D)(?=[/?&#@]|$)/i.test(toText(url.source).trim()))
    report(errors.removedSecret({ example }), 'url');
  for (const [key, setting] of Object.entries({ headers, query })) {
    for (const [name, value] of Object.entries(setting?.source ?? {})) {
      const bare = toText(value as Json).replace(/^(bearer|basic|token) /i, '');
      const isInBraces = /\{\{.*["'](?:\w+ )?\[redacted\]["'].*\}\}/.test(bare);
      if (bare === redactedMark || isInBraces) report(errors.removedSecret({ example }), key, name);
    }
  }
  return findings;
}

/** Of an address with references, only the text before the first is known, and so only its scheme. */
function addressFindings({ constant, tree }: Template, to: 'http' | 'mcp'): Finding[] {
  const [start] = tree.type === 'text' ? tree.parts : [];
  const isWhole = constant !== undefined;
  const failure = typeof start === 'string' && (isWhole || start.includes('/')) && addressFault(start, to);
  if (!failure || (!isWhole && /^\s*https?:/i.test(start))) return [];
  return [{ at: ['config', 'url'], failure, whenRun: true }];
}

/** Whether the author's own text has ended the host before this reference, and has not begun a fragment. */
function isPastHost({ tree }: Template, reference: Reference): boolean {
  const parts = tree.type === 'text' ? tree.parts.slice(0, tree.parts.indexOf(reference)) : [];
  const before = parts.map((part) => (typeof part === 'string' ? part : 'x')).join('');
  const rest = before.replace(/\s/g, '').replace(/^(?:[a-z][\w+.-]*:[/\\]*|[/\\]{2,})/i, '');
  return /[/?]/.test(rest) && !rest.includes('#');
}
