import { FileSpreadsheet } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../ui/format.ts';
import { t } from './messages.ts';

/** The values of a message that counts rows. */
export function rowCount(count: number): { count: number; rows: string } {
  return { count, rows: formatCount(count) };
}

export function FileBar({ name, rows, children }: { name: string; rows?: number; children: ReactNode }): ReactNode {
  return (
    <div className="flex h-9 shrink-0 items-center gap-1.5 border-b pr-1.5 pl-3">
      <FileSpreadsheet className="text-muted" />
      <span className="truncate font-medium">{name}</span>
      <span className="flex-1 text-sm whitespace-nowrap text-faint">
        {rows !== undefined && t('rows', rowCount(rows))}
      </span>
      {children}
    </div>
  );
}
