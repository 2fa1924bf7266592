import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeFailure } from '../../i18n/messages.ts';
import { outageStore, reopenDatabase } from '../../storage/database.ts';
import { errors } from '../../storage/errors.ts';
import { findRecord, flows } from '../../storage/flows.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { saveNow, unsavedFlows } from '../../workspace/library/autosave.ts';
import { changeRecord } from '../../workspace/library/records.ts';
import { saveStateStore } from '../../workspace/library/save-state.ts';
import { attempt } from '../../workspace/notices.ts';
import { useFlow, useQuery } from '../editor/index.ts';
import { actions, exportFlow } from './commands.ts';
import { t } from './messages.ts';

const look = 'shrink-0 rounded-none border-b px-3';

export function StorageBanner(): ReactNode {
  return (
    <section aria-label={t('storage')} className="empty:hidden">
      <NotSaved />
      <InTrash />
    </section>
  );
}

function NotSaved(): ReactNode {
  const outage = useStore(outageStore);
  const { unsaved, failure } = useStore(saveStateStore);
  const openId = useFlow(({ id }) => id);
  const cause = outage ? errors[outage]() : failure;
  if (!cause) return null;
  const others = [...unsavedFlows.values()].filter(({ id }) => id !== openId);
  const button = (label: string, action: () => unknown, key = label): ReactNode => (
    <Button key={key} size="sm" onClick={() => attempt(action)}>
      {label}
    </Button>
  );
  async function retry(): Promise<void> {
    if (outage) await reopenDatabase();
    await saveNow();
  }
  return (
    <Notice
      tone="danger"
      className={look}
      title={t(unsaved ? 'workNotSaved' : 'cannotSave')}
      action={
        <>
          {button(t('export'), () => exportFlow(currentFlow()))}
          {others.map((flow) => button(t('exportNamed', { name: flow.name }), () => exportFlow(flow), flow.id))}
          {outage && outage !== 'closed' ? button(t('reload'), () => location.reload()) : button(t('retry'), retry)}
          {outage !== 'closed' && outage !== 'outdated' && button(t('storage'), actions.storage.run)}
        </>
      }
    >
      {describeFailure(cause)}
    </Notice>
  );
}

function InTrash(): ReactNode {
  const id = useFlow((flow) => flow.id);
  // A storage outage has its own notice.
  const record = useQuery(flows, () => findRecord(id).catch(() => undefined), id);
  if (!record?.trashedAt) return null;
  const restore = (): void => attempt(() => changeRecord(id, { trashedAt: undefined }));
  return (
    <Notice tone="warning" className={look}>
      {t('inTrash')}{' '}
      <button type="button" className="font-medium underline" onClick={restore}>
        {t('restore')}
      </button>
    </Notice>
  );
}
