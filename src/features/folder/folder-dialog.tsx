import { FolderGit2, FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { flows, listRecords } from '../../storage/flows.ts';
import { links } from '../../storage/links.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { CopyButton } from '../../ui/controls/copy-button.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { canPickFolder, pickFolder, unlinkFolder } from '../../workspace/folder/connect.ts';
import { folderStore } from '../../workspace/folder/state.ts';
import type { FolderSync } from '../../workspace/folder/sync.ts';
import { attempt } from '../../workspace/notices.ts';
import { useQuery } from '../editor/index.ts';
import { t } from './messages.ts';
import { LineNotice, useLines } from './notices.tsx';

const command = 'tabloom --folder flows';
const mostListed = 100;

export function FolderDialog({ onClose }: { onClose: () => void }): ReactNode {
  const state = useStore(folderStore);
  return (
    <Dialog title={t('title')} onClose={onClose}>
      {state ? <Linked name={state.name} by={state.by} sync={state.sync} /> : <Unlinked />}
    </Dialog>
  );
}

function Unlinked(): ReactNode {
  return (
    <>
      <p className="text-muted">{t('what')}</p>
      {canPickFolder() && (
        <Button
          variant="primary"
          icon={FolderOpen}
          className="self-start"
          data-autofocus
          onClick={() => attempt(pickFolder)}
        >
          {t('pick')}
        </Button>
      )}
      <p className="text-muted">{t(canPickFolder() ? 'orCommand' : 'onlyCommand')}</p>
      <div className="flex items-center justify-between rounded-lg border bg-subtle py-1 pr-1 pl-3">
        <code className="font-mono text-sm">{command}</code>
        <CopyButton text={command} />
      </div>
    </>
  );
}

function Linked({ name, by, sync }: { name: string; by: 'command' | 'browser'; sync?: FolderSync }): ReactNode {
  const lines = useLines();
  const linked = useQuery(links, () => links.list());
  const records = useQuery(flows, listRecords)?.filter(({ trashedAt }) => !trashedAt);
  if (!linked || !records) return null;
  const inside = new Set(linked.flatMap(({ id, folder }) => (folder === sync?.folder.id ? id : [])));
  const outside = records.filter(({ id }) => !inside.has(id));
  return (
    <>
      <div className="flex items-center gap-3 rounded-lg border px-3 py-2.5">
        <FolderGit2 className="size-5 text-muted" />
        <div className="min-w-0 flex-1">
          <div className="truncate font-medium">{name}</div>
          <div className="text-sm text-muted">
            {sync && `${t('count', { count: records.length - outside.length })} · `}
            {t(by)}
          </div>
        </div>
        <Badge tone={lines.length > 0 ? 'warning' : 'success'}>{t(lines.length > 0 ? 'needsYou' : 'inStep')}</Badge>
        {by === 'browser' && <Button onClick={unlinkFolder}>{t('unlink')}</Button>}
      </div>
      {lines.map((line, index) => (
        <LineNotice key={index} line={line} />
      ))}
      {sync && outside.length > 0 && (
        <>
          <div className="mt-1 flex items-center gap-3">
            <div className="flex-1">
              <h3 className="font-medium">{t('outside')}</h3>
              <p className="text-sm text-muted">{t('outsideHint')}</p>
            </div>
            {outside.length > 1 && <Button onClick={() => sync.add(outside.map(({ id }) => id))}>{t('addAll')}</Button>}
          </div>
          <ul className="shrink-0 divide-y rounded-lg border">
            {outside.slice(0, mostListed).map((record) => (
              <li key={record.id} className="flex items-center justify-between gap-3 py-1.5 pr-1.5 pl-3">
                <span className="truncate">{record.name}</span>
                <Button
                  size="sm"
                  aria-label={t('addNamed', { name: record.name })}
                  onClick={() => sync.add([record.id])}
                >
                  {t('add')}
                </Button>
              </li>
            ))}
            {outside.length > mostListed && (
              <li className="px-3 py-2 text-faint">{t('andMore', { count: outside.length - mostListed })}</li>
            )}
          </ul>
        </>
      )}
    </>
  );
}
