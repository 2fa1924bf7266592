import { useState, type ReactNode } from 'react';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { t } from './messages.ts';

export interface TickItem {
  id: string;
  label: string;
  description?: string;
  keywords?: string;
  extra?: ReactNode;
}

interface TickListProps {
  items: TickItem[];
  ticked: readonly string[];
  onChange: (ticked: string[]) => void;
  empty: string;
}

const mostShown = 200;

export function TickList({ items, ticked, onChange, empty }: TickListProps): ReactNode {
  const [query, setQuery] = useState('');
  if (items.length === 0) return <Hint>{empty}</Hint>;
  const found = items.filter(({ label, description, keywords }) =>
    [label, description, keywords].join(' ').toLowerCase().includes(query.trim().toLowerCase()),
  );
  const shown = found.slice(0, mostShown);
  const tick = (ids: string[], on: boolean): void =>
    onChange([...ticked.filter((id) => !ids.includes(id)), ...(on ? ids : [])]);
  return (
    <div className="flex flex-col gap-1">
      {items.length > 8 && (
        <TextInput type="search" aria-label={t('filter')} placeholder={t('filter')} value={query} onChange={setQuery} />
      )}
      <Checkbox
        className="border-b pb-1 text-sm text-muted"
        label={t('allShown', { count: shown.length })}
        checked={shown.length > 0 && shown.every(({ id }) => ticked.includes(id))}
        onChange={(on) =>
          tick(
            shown.map(({ id }) => id),
            on,
          )
        }
      />
      {shown.map(({ id, label, description, extra }) => (
        <div key={id} className="flex flex-col">
          <Checkbox
            className="font-mono text-sm wrap-anywhere"
            label={label}
            checked={ticked.includes(id)}
            onChange={(on) => tick([id], on)}
          />
          <div className="flex flex-col gap-0.5 pl-5.5">
            {description && (
              <p title={description} className="line-clamp-2 text-sm text-faint">
                {description}
              </p>
            )}
            {extra}
          </div>
        </div>
      ))}
      <Hint>{found.length > mostShown && t('filterForMore', { count: found.length - mostShown })}</Hint>
    </div>
  );
}
