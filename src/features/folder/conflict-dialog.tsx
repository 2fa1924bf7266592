import { useEffect, useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { writeFlowYaml } from '../../adapters/flow-file/yaml/flow.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button } from '../../ui/controls/button.tsx';
import { DiffView } from '../../ui/diff-view.tsx';
import { Notice } from '../../ui/notice.tsx';
import { Dialog } from '../../ui/overlays/dialog.tsx';
import { fileOf } from '../../workspace/folder/files-of.ts';
import { mergedVersions, settleConflict } from '../../workspace/folder/settle.ts';
import type { Side } from '../../workspace/folder/sides.ts';
import { folderStore } from '../../workspace/folder/state.ts';
import { attempt } from '../../workspace/notices.ts';
import { t } from './messages.ts';

function textOf(side: Side | undefined): string {
  if (!side) return '';
  const file = { ...fileOf(side.draft), unpublished: (side.versions.length > 0 && !side.published) || undefined };
  file.flows.push(...side.versions);
  // Without its first line, which points at the schema.
  return writeFlowYaml(file, '').replace(/.*\n/, '');
}

/** It follows both sides as they change, so that a choice is about what is shown. */
export function ConflictDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const { issues, sync } = useStore(folderStore) ?? {};
  const conflict = issues?.filter((issue) => issue.type === 'conflict').find((issue) => issue.id === id);
  const [before, after] = useMemo(() => [textOf(conflict?.theirs), textOf(conflict?.mine)], [conflict]);
  useEffect(() => (conflict ? undefined : onClose()), [conflict, onClose]);
  if (!conflict || !sync) return null;
  const choices =
    conflict.mine && conflict.theirs ? (['theirs', 'mine', 'both'] as const) : (['theirs', 'mine'] as const);
  return (
    <Dialog
      title={t('conflictTitle', { name: conflict.name })}
      size="lg"
      onClose={onClose}
      footer={
        <>
          <span className="mr-auto text-sm text-faint max-sm:hidden">{t('toTrash')}</span>
          {choices.map((keep) => (
            <Button
              key={keep}
              variant={keep === 'both' ? 'primary' : undefined}
              onClick={() => attempt(() => settleConflict(conflict, keep, sync.folder.id))}
            >
              {t(keep)}
            </Button>
          ))}
        </>
      }
    >
      <div className="flex flex-wrap items-center gap-2">
        <Badge tone="danger">{t('inFolder')}</Badge>
        <Badge tone="success">{t('inBrowser')}</Badge>
        <span className="ml-auto truncate font-mono text-sm text-faint">{conflict.path}</span>
      </div>
      {mergedVersions(conflict).moved.map(([from, to]) => (
        <Notice key={from} tone="warning">
          {t('moved', { from, to })}
        </Notice>
      ))}
      <DiffView before={before} after={after} />
    </Dialog>
  );
}
