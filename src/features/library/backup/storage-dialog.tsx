import { Download, Upload } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { flows } from '../../../storage/flows.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { pickFiles } from '../../../ui/controls/file-drop.tsx';
import { formatSize } from '../../../ui/format.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { ProgressBar } from '../../../ui/progress-bar.tsx';
import { download } from '../../../workspace/download.ts';
import { askToPersist, persistentStore } from '../../../workspace/library/persistence.ts';
import { attempt } from '../../../workspace/notices.ts';
import { useQuery } from '../../editor/index.ts';
import { backUp } from './back-up.ts';
import { t } from './messages.ts';
import { restoreFromFile } from './restore-from-file.tsx';

export function StorageDialog({ onClose }: { onClose: () => void }): ReactNode {
  // A page served over plain HTTP has no `navigator.storage`.
  const estimate = useQuery(flows, async () => navigator.storage?.estimate().catch(() => undefined));
  const persistent = useStore(persistentStore);
  const [asked, setAsked] = useState(false);
  const [busy, setBusy] = useState<'backUp' | 'restore'>();
  const working = (task: typeof busy, work: () => Promise<void>) => (): void => {
    setBusy(task);
    attempt(() => work().finally(() => setBusy(undefined)));
  };
  const save = working('backUp', async () => {
    const backup = await backUp();
    if (backup) download(`tabloom-backup-${new Date().toLocaleDateString('sv')}.jsonl`, backup);
  });
  const restore = working('restore', async () => {
    const [file] = await pickFiles();
    if (file) await restoreFromFile(file);
  });
  const ask = (): void => void askToPersist().then(() => setAsked(true));

  return (
    <Dialog
      title={t('title')}
      onClose={onClose}
      footer={
        <>
          <Button icon={Upload} busy={busy === 'restore'} onClick={restore}>
            {t('restoreBackup')}
          </Button>
          <Button variant="primary" icon={Download} busy={busy === 'backUp'} onClick={save}>
            {t('backUp')}
          </Button>
        </>
      }
    >
      <p className="text-muted">{t('onlyCopy')}</p>
      {estimate && (
        <div className="flex flex-col gap-1.5">
          <ProgressBar label={t('usage')} value={estimate.usage} max={estimate.quota} />
          <p className="text-sm text-faint">
            {t('used', { used: formatSize(estimate.usage ?? 0), quota: formatSize(estimate.quota ?? 0) })}
          </p>
        </div>
      )}
      {persistent ? (
        <Notice tone="success">{t('persistent')}</Notice>
      ) : (
        <Notice
          tone="warning"
          title={t('evictable')}
          action={
            <>
              <Button size="sm" onClick={ask}>
                {t('askToKeep')}
              </Button>
              {asked && <span className="self-center text-sm text-ink">{t('declined')}</span>}
            </>
          }
        >
          {t('evictableWhen')}
        </Notice>
      )}
      <p className="text-muted">{t('backupHint')}</p>
    </Dialog>
  );
}
