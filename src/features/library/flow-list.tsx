import { useVirtualizer } from '@tanstack/react-virtual';
import { useMemo, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { persistentStore } from '../../workspace/library/persistence.ts';
import { attempt } from '../../workspace/notices.ts';
import { FlowRow, GroupRow } from './browse/list-row.tsx';
import { t } from './browse/messages.ts';
import { rowsOf } from './browse/rows.ts';
import { useRecords } from './browse/use-records.ts';
import { actions } from './commands.ts';
import { t as library } from './messages.ts';

const rowHeight = 29;

export function FlowList(): ReactNode {
  const records = useRecords();
  const persistent = useStore(persistentStore);
  const [query, setQuery] = useState('');
  const [toggled, setToggled] = useState<ReadonlySet<string>>(new Set());
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const rows = useMemo(() => rowsOf(records ?? [], query, toggled), [records, query, toggled]);
  const folders = [
    ...new Set(records?.flatMap(({ folder, trashedAt }) => (folder && !trashedAt ? folder : []))),
  ].sort();
  // oxlint-disable-next-line react/incompatible-library -- the page is not built with React Compiler
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller,
    estimateSize: () => rowHeight,
    overscan: 8,
  });

  function toggle(key: string): void {
    const next = new Set(toggled);
    if (!next.delete(key)) next.add(key);
    setToggled(next);
  }

  const button = (name: 'import' | 'linkedFolder' | 'storage'): ReactNode => (
    <Button
      variant="ghost"
      icon={actions[name].icon}
      className="justify-start"
      onClick={() => attempt(actions[name].run)}
    >
      {library(name)}
    </Button>
  );

  return (
    <div className="flex min-h-0 flex-1 flex-col">
      <div className="flex gap-1 p-2">
        <TextInput type="search" aria-label={t('search')} placeholder={t('search')} value={query} onChange={setQuery} />
        <IconButton
          icon={actions.newFlow.icon}
          label={library('newFlow')}
          onClick={() => attempt(actions.newFlow.run)}
        />
      </div>
      <div ref={setScroller} className="min-h-0 flex-1 overflow-auto px-2">
        {query && rows.length === 0 && <EmptyState title={t('noMatch')} />}
        <ul aria-label={t('flows')} className="relative" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index]!;
            return (
              <li key={row.key} className="absolute inset-x-0" style={{ top: start }}>
                {row.type === 'flow' ? (
                  <FlowRow record={row.record} nested={row.nested} folders={folders} />
                ) : (
                  <GroupRow row={row} onToggle={() => toggle(row.key)} />
                )}
              </li>
            );
          })}
        </ul>
      </div>
      <div className="flex flex-col border-t p-1.5">
        {button('import')}
        {button('linkedFolder')}
        {button('storage')}
        {persistent === false && <p className="px-2 pb-1 text-xs text-faint">{t('evictable')}</p>}
      </div>
    </div>
  );
}
