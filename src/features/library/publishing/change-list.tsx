import { useMemo, useState, type ReactNode } from 'react';
import type { Flow } from '../../../core/flow/types.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { DiffView } from '../../../ui/diff-view.tsx';
import { EmptyState } from '../../../ui/empty-state.tsx';
import { changesBetween } from './changes.ts';
import { t } from './messages.ts';

const tones = { added: 'success', removed: 'danger', changed: 'accent' } as const;
const pageSize = 100;

export function ChangeList({ before, after }: { before: Flow; after: Flow }): ReactNode {
  const changes = useMemo(() => changesBetween(before, after), [before, after]);
  const [shown, setShown] = useState(pageSize);
  if (changes.length === 0) return <EmptyState title={t('noChanges')}>{t('noChangesHint')}</EmptyState>;
  return (
    <ul className="flex flex-col gap-2.5">
      {changes.slice(0, shown).map(({ type, subject, settings }, index) => (
        <li key={index} className="flex flex-col gap-1">
          <div className="flex items-center gap-2 font-medium wrap-anywhere">
            <Badge tone={tones[type]}>{t(type)}</Badge> {subject}
          </div>
          {settings.map(({ path, ...texts }) => (
            <div key={path}>
              <div className="mb-0.5 font-mono text-xs text-faint">{path}</div>
              <DiffView {...texts} />
            </div>
          ))}
        </li>
      ))}
      {changes.length > shown && (
        <li>
          <Button onClick={() => setShown(shown + pageSize)}>
            {t('showMore', { count: Math.min(pageSize, changes.length - shown) })}
          </Button>
        </li>
      )}
    </ul>
  );
}
