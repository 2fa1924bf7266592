import { KeyRound, Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApprovalEffect, CredentialRef, Pieces } from '../../core/engine/host.ts';
import { isFile } from '../../core/files/file.ts';
import { own } from '../../core/json.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { visibleText } from '../forms/index.ts';
import { t } from './messages.ts';

const methodTones: Record<string, Tone> = { GET: 'accent', HEAD: 'accent', OPTIONS: 'accent', DELETE: 'danger' };

/** The request as it will go out, with a badge in the place of each credential. */
export function EffectView({ effect, isStale }: { effect: ApprovalEffect; isStale: boolean }): ReactNode {
  const { slots } = effect;
  const headers = headersOf(effect);
  const body = effect.type === 'http' && effect.body ? (slots?.body ?? [effect.body]) : undefined;
  return (
    <FormRow label={t('request')} role="group" aria-label={t('request')} aria-busy={isStale}>
      <div
        className={`divide-y overflow-hidden rounded-lg border font-mono text-sm ${isStale ? 'border-dashed text-faint' : ''}`}
      >
        <div className="flex items-baseline gap-2 bg-subtle px-2.5 py-2">
          <Badge tone={effect.type === 'http' ? (own(methodTones, effect.method) ?? 'warning') : 'agent'}>
            {methodOf(effect)}
          </Badge>{' '}
          <span className="min-w-0 font-medium break-all">
            <Text pieces={urlOf(effect)} />
          </span>
        </div>
        {headers.length > 0 && (
          <div className="px-2.5 py-1.5 text-muted">
            {headers.map(([name, value]) => (
              <div key={name} className="break-all">
                {name}: <Text pieces={value} />
              </div>
            ))}
          </div>
        )}
        {effect.type === 'mcp' && (
          <div className="px-2.5 py-2 break-all">
            <span className="text-muted">{t('mcpTool')}:</span> {visibleText(effect.name)}
          </div>
        )}
        {body && (
          <pre tabIndex={0} className="max-h-56 overflow-auto px-2.5 py-2 wrap-anywhere whitespace-pre-wrap">
            <Text pieces={body} />
          </pre>
        )}
      </div>
    </FormRow>
  );
}

/** Where the request goes, in one line. */
export function EffectSummary({ effect }: { effect: ApprovalEffect }): ReactNode {
  return (
    <div className="truncate font-mono text-xs text-muted">
      {methodOf(effect)} <Text pieces={urlOf(effect)} />
    </div>
  );
}

function methodOf(effect: ApprovalEffect): string {
  return effect.type === 'http' ? effect.method : 'MCP';
}

function urlOf({ url, slots, credential }: ApprovalEffect): Pieces {
  const written = slots?.url ?? [url];
  if (credential?.type !== 'query') return written;
  return [...written, `${url.includes('?') ? '&' : '?'}${credential.key}=`, slotOf(credential)];
}

function slotOf({ name }: CredentialRef): Pieces[number] {
  return { credential: name, escapes: [] };
}

function headersOf({ headers = {}, slots, credential }: ApprovalEffect): [string, Pieces][] {
  const written = Object.entries(headers).map(([name, value]): [string, Pieces] => [
    name,
    own(slots?.headers ?? {}, name) ?? [value],
  ]);
  if (!credential || credential.type === 'query') return written;
  const name = credential.type === 'header' ? (credential.key ?? '') : 'Authorization';
  const scheme = { bearer: 'Bearer ', basic: 'Basic ', header: '' }[credential.type];
  const others = written.filter(([other]) => other.toLowerCase() !== name.toLowerCase());
  return [[name, [scheme, slotOf(credential)]], ...others];
}

function Text({ pieces }: { pieces: Pieces }): ReactNode {
  return pieces.map((piece, index) =>
    typeof piece === 'string' ? (
      visibleText(piece)
    ) : isFile(piece) ? (
      <Badge key={index} icon={Paperclip} className="align-middle font-sans">
        {visibleText(piece.name)}
      </Badge>
    ) : (
      <Badge
        key={index}
        icon={KeyRound}
        title={t('credential', { name: piece.credential })}
        className="align-middle font-sans"
      >
        {piece.credential}
      </Badge>
    ),
  );
}
