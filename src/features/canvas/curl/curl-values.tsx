import type { ReactNode } from 'react';
import type { CurlValue, Use } from '../../../adapters/api-import/curl-outline.ts';
import { masked } from '../../../adapters/secrets/suspects.ts';
import { isAscii } from '../../../core/flow/edits/names.ts';
import { toText } from '../../../core/json.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Switch } from '../../../ui/controls/checkbox.tsx';
import { SecretInput } from '../../settings/index.ts';
import { t } from './curl-messages.ts';

export interface ValueRow {
  value: CurlValue;
  name: string;
  use: Use;
  choices: Use[];
  entered: string;
}

const labelOf = ({ value, name }: ValueRow): string => (isAscii(value.name) ? name : value.name);

interface Props {
  rows: ValueRow[];
  onUse: (index: number, use: Use) => void;
  onEnter: (index: number, secret: string) => void;
}

/** The values of a pasted request, each with the switches that make it a parameter or a credential. */
export function CurlValues({ rows, onUse, onEnter }: Props): ReactNode {
  return (
    <table aria-label={t('values')} className="w-full table-fixed text-sm">
      <thead className="text-left text-muted">
        <tr className="*:pb-1 *:font-medium">
          <th className="w-[34%]">{t('name')}</th>
          <th>{t('value')}</th>
          <th className="w-16 text-center sm:w-20">{t('parameter')}</th>
          <th className="w-16 text-center sm:w-20">{t('credential')}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index} className="h-10 border-t sm:h-9">
            <th scope="row" title={labelOf(row)} className="truncate pr-3 text-left font-normal">
              <span className="block text-xs text-faint sm:inline-block sm:w-15 sm:text-sm">{t(row.value.place)}</span>
              <span className="font-mono">{labelOf(row)}</span>
            </th>
            <td className="pr-2">
              <Shown row={row} onEnter={(secret) => onEnter(index, secret)} />
            </td>
            {(['parameter', 'credential'] as const).map((use) => {
              const off = row.choices.findLast((other) => other !== use);
              return (
                <td key={use} className="text-center *:align-middle">
                  {row.choices.includes(use) && (
                    <Switch
                      aria-label={t(use === 'parameter' ? 'asParameter' : 'asCredential', { name: labelOf(row) })}
                      checked={row.use === use}
                      disabled={!off}
                      onChange={(on) => onUse(index, on ? use : off!)}
                    />
                  )}
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Shown({ row, onEnter }: { row: ValueRow; onEnter: (secret: string) => void }): ReactNode {
  const { value, use, entered } = row;
  const text = value.sample === null ? 'null' : toText(value.sample);
  if (use === 'credential' && value.missing) {
    const placeholder = value.place === 'login' ? t('enterLogin') : t('enter', { text });
    return (
      <SecretInput
        aria-label={t('valueOf', { name: labelOf(row) })}
        placeholder={placeholder}
        value={entered}
        onChange={onEnter}
      />
    );
  }
  return (
    <div className="flex items-center gap-2">
      <span className={`truncate font-mono ${use === 'parameter' ? 'text-faint' : ''}`}>
        {use === 'credential' ? masked(text) : text.slice(0, 200)}
      </span>
      {value.maybeSecret && use !== 'credential' && <Badge tone="warning">{t('maybeSecret')}</Badge>}
    </div>
  );
}
