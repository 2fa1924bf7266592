import { listNames } from '../../../core/references/resolve.ts';
import { readBackup } from '../../../storage/backup.ts';
import { listRecords } from '../../../storage/flows.ts';
import { settings } from '../../../storage/settings.ts';
import { Notice } from '../../../ui/notice.tsx';
import { confirm } from '../../../ui/overlays/prompts.tsx';
import { toast } from '../../../ui/overlays/toast.tsx';
import { saveNow } from '../../../workspace/library/autosave.ts';
import { calledIds } from '../../../workspace/library/incoming.ts';
import { uninterrupted } from '../../../workspace/library/save-state.ts';
import { t } from './messages.ts';
import { flowsIn, restoreBackup } from './restore.ts';

/** Shows what a backup would change for the flows that are here, and restores it if the user agrees. */
export async function restoreFromFile(file: Blob): Promise<void> {
  const backup = await uninterrupted(() => readBackup(file));
  const { found, damaged } = flowsIn(backup);
  await saveNow();
  const records = await listRecords();
  const missing = calledIds(records);
  for (const { id } of records) missing.delete(id);
  const reconnected = found.filter(({ id }) => missing.has(id)).map(({ record }) => record.name);
  const present = new Set(await settings.ids());
  const addresses = backup.settings.flatMap((item) =>
    'baseURL' in item && !present.has(item.id) ? String(item.baseURL) : [],
  );
  const message = (
    <div className="flex flex-col gap-3">
      <p>{t('restoreAdds', { count: found.length })}</p>
      {reconnected.length > 0 && <Notice tone="warning">{t('reconnects', { names: reconnected.join(', ') })}</Notice>}
      {addresses.length > 0 && <Notice tone="warning">{t('addresses', { addresses: addresses.join(', ') })}</Notice>}
    </div>
  );
  if (!(await confirm({ title: t('restoreTitle'), message, confirmLabel: t('restore') }))) return;
  const count = await uninterrupted(() => restoreBackup(backup, found));
  toast(t('restored', { count }), { tone: 'success', durationMs: 10_000 });
  const local = new Map(records.map((record) => [record.id, record]));
  // Not those that were in the trash both then and now, which nobody is looking for.
  const trashed = found.filter(({ id, record }) =>
    local.has(id) ? local.get(id)?.trashedAt && !record.trashedAt : record.trashedAt,
  );
  const names = listNames(trashed.map(({ id, record }) => (local.get(id) ?? record).name));
  if (names) toast(t('inTrash', { names }), { tone: 'warning', durationMs: 60_000 });
  if (damaged.length > 0) toast(t('damaged', { names: damaged.join(', ') }), { tone: 'danger' });
}
