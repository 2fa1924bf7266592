import { ChevronRight, Copy, Ellipsis, Folder, FolderPlus, Pencil, RotateCcw, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isPublished, type FlowRecord } from '../../../storage/flows.ts';
import { IconButton } from '../../../ui/controls/button.tsx';
import { ContextMenu, Menu, type MenuItem } from '../../../ui/overlays/menu.tsx';
import { askText } from '../../../ui/overlays/prompts.tsx';
import { addressOf, openFlow } from '../../../workspace/library/navigation.ts';
import { attempt } from '../../../workspace/notices.ts';
import { useFlow } from '../../editor/index.ts';
import { t } from './messages.ts';
import { deleteForever, duplicateFlow, moveToFolder, restoreFromTrash, trashFlow } from './organise.ts';
import type { Row } from './rows.ts';

const line = 'flex h-7 min-w-0 grow items-center gap-1.5 rounded-md pl-2 text-left -outline-offset-2';

function WithMenu({ name, items, children }: { name: string; items: MenuItem[]; children: ReactNode }): ReactNode {
  const [point, setPoint] = useState<{ x: number; y: number }>();
  return (
    <div
      className="group flex items-center rounded-md pr-0.5 hover:bg-hover has-aria-[current=page]:bg-hover"
      onContextMenu={(event) => {
        event.preventDefault();
        setPoint({ x: event.clientX, y: event.clientY });
      }}
    >
      {children}
      <Menu
        items={items}
        trigger={
          <IconButton
            size="sm"
            icon={Ellipsis}
            label={t('actionsFor', { name })}
            className="opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 pointer-coarse:opacity-100"
          />
        }
      />
      {point && <ContextMenu anchor={point} items={items} onClose={() => setPoint(undefined)} />}
    </div>
  );
}

async function askFolder(title: string, records: FlowRecord[], initial?: string): Promise<void> {
  const folder = await askText({ title, label: t('folderName'), initial });
  if (folder) await move(records, folder);
}

function move(records: FlowRecord[], folder: string | undefined): Promise<void> {
  const ids = records.map(({ id }) => id);
  return moveToFolder(ids, folder);
}

const doing = (action: () => unknown): { onSelect: () => void } => ({ onSelect: () => attempt(action) });

function itemsOf(record: FlowRecord, folders: string[]): MenuItem[] {
  const { id, folder, trashedAt } = record;
  if (trashedAt)
    return [
      { label: t('restore'), icon: RotateCcw, ...doing(() => restoreFromTrash(id)) },
      { label: t('deleteForever'), icon: Trash2, danger: true, ...doing(() => deleteForever([record])) },
    ];
  return [
    { label: t('duplicate'), icon: Copy, ...doing(() => duplicateFlow(id)) },
    { label: t('toTrash'), icon: Trash2, ...doing(() => trashFlow(id)) },
    'separator',
    { heading: t('moveTo') },
    ...folders
      .filter((name) => name !== folder)
      .map((name) => ({ label: name, icon: Folder, ...doing(() => move([record], name)) })),
    { label: t('newFolder'), icon: FolderPlus, ...doing(() => askFolder(t('moveTo'), [record])) },
    !!folder && { label: t('noFolder'), icon: RotateCcw, ...doing(() => move([record], undefined)) },
  ];
}

export function FlowRow({
  record,
  nested,
  folders,
}: {
  record: FlowRecord;
  nested: boolean;
  folders: string[];
}): ReactNode {
  const isOpen = useFlow(({ id }) => id === record.id);
  const version = isPublished(record) && record.versions.at(-1)?.version;
  return (
    <WithMenu name={record.name} items={itemsOf(record, folders)}>
      <a
        href={addressOf(record.id)}
        title={record.name}
        aria-current={isOpen ? 'page' : undefined}
        className={`${line} ${nested ? 'pl-7' : ''} ${isOpen ? 'font-medium' : 'text-muted'}`}
        onClick={(event) => {
          if (event.metaKey || event.ctrlKey || event.shiftKey) return;
          event.preventDefault();
          attempt(() => openFlow(record.id));
        }}
      >
        <span className="grow truncate">{record.name}</span>{' '}
        {version && (
          <span title={t('publishedAs', { version })} className="pr-1 text-xs font-normal text-faint">
            v{version}
          </span>
        )}
      </a>
    </WithMenu>
  );
}

export function GroupRow({ row, onToggle }: { row: Exclude<Row, { type: 'flow' }>; onToggle: () => void }): ReactNode {
  const { type, records, open } = row;
  const name = type === 'trash' ? t('trash') : row.name;
  const Icon = type === 'trash' ? Trash2 : Folder;
  const items: MenuItem[] =
    type === 'trash'
      ? [{ label: t('emptyTrash'), icon: Trash2, danger: true, ...doing(() => deleteForever(records)) }]
      : [
          { label: t('renameFolder'), icon: Pencil, ...doing(() => askFolder(t('renameFolder'), records, name)) },
          { label: t('removeFolder'), icon: Trash2, ...doing(() => move(records, undefined)) },
        ];
  return (
    <WithMenu name={name} items={items}>
      <button type="button" aria-expanded={open} className={`${line} text-muted`} onClick={onToggle}>
        <Icon />
        <span className="truncate">{name}</span>{' '}
        <ChevronRight className={`size-3 text-faint ${open ? 'rotate-90' : ''}`} />
        <span className="ml-auto pr-1 text-xs text-faint">{records.length}</span>
      </button>
    </WithMenu>
  );
}
