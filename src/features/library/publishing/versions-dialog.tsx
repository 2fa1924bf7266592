import { History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Flow } from '../../../core/flow/types.ts';
import { flows, listRecords, type FlowRecord } from '../../../storage/flows.ts';
import { loadVersion, versionId, versions } from '../../../storage/versions.ts';
import { Badge } from '../../../ui/badge.tsx';
import { Button } from '../../../ui/controls/button.tsx';
import { Select } from '../../../ui/controls/select.tsx';
import { EmptyState } from '../../../ui/empty-state.tsx';
import { formatDateTime } from '../../../ui/format.ts';
import { Notice } from '../../../ui/notice.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { confirm } from '../../../ui/overlays/prompts.tsx';
import { toast } from '../../../ui/overlays/toast.tsx';
import { currentFlow, edit } from '../../../workspace/document.ts';
import { downloadDamaged } from '../../../workspace/download.ts';
import { withPositions } from '../../../workspace/layout/layout.ts';
import { sameBehaviour } from '../../../workspace/library/records.ts';
import { attempt } from '../../../workspace/notices.ts';
import { useFlow, useQuery } from '../../editor/index.ts';
import { publishAndShowWays, showWays, unpublishFlow } from '../publish.ts';
import { CallerList } from './caller-list.tsx';
import { callersOf } from './callers.ts';
import { ChangeList } from './change-list.tsx';
import { t } from './messages.ts';

/** A version's number, or one of these. */
const draft = Infinity;
const nothing = 0;

const labelOf = (version: number): string =>
  version === draft ? t('draft') : version === nothing ? t('nothing') : t('version', { version });

export function VersionsDialog({ onClose }: { onClose: () => void }): ReactNode {
  const flow = useFlow((open) => open);
  const records = useQuery(flows, listRecords);
  if (!records) return null;
  const record = records.find(({ id }) => id === flow.id);
  const publish = (
    <Button variant="primary" onClick={() => (onClose(), attempt(() => publishAndShowWays(flow)))}>
      {t('publish')}
    </Button>
  );
  const title = t('versionsOf', { name: flow.name });
  if (!record?.versions.length)
    return (
      <Dialog title={title} onClose={onClose}>
        <EmptyState icon={History} title={t('none')} action={publish}>
          {t('noneHint')}
        </EmptyState>
      </Dialog>
    );
  const whilePublished = (
    <>
      <Button onClick={() => attempt(() => unpublishFlow(flow))}>{t('unpublish')}</Button>
      <Button variant="primary" onClick={() => (onClose(), attempt(() => showWays(flow.id)))}>
        {t('ways')}
      </Button>
    </>
  );
  return (
    <Dialog title={title} size="lg" onClose={onClose} footer={record.published ? whilePublished : publish}>
      <Versions key={flow.id} flow={flow} record={record} onRestored={onClose}>
        <CallerList callers={callersOf(flow.id, records)} />
      </Versions>
    </Dialog>
  );
}

interface VersionsProps {
  flow: Flow;
  record: FlowRecord;
  onRestored: () => void;
  children: ReactNode;
}

function Versions({ flow, record, onRestored, children }: VersionsProps): ReactNode {
  const entries = [{ version: draft, at: record.updatedAt }, ...record.versions.toReversed()];
  const numbers = entries.map(({ version }) => version);
  const latest = numbers[1] ?? nothing;
  const [[chosen, other], compare] = useState([draft, latest] as [number, number]);
  const load = async (version: number): Promise<Flow | undefined> =>
    version === draft ? flow : version === nothing ? { ...flow, nodes: [], edges: [] } : loadVersion(flow.id, version);
  const pair = useQuery(versions, () => Promise.all([load(other), load(chosen)]), `${other} ${chosen}`);
  // The draft may change while it is shown.
  const [before, after] = [other, chosen].map((version, side) => (version === draft ? flow : pair?.[side]));

  async function restore(): Promise<void> {
    const question = { title: t('restoreTitle', { version: chosen }), message: t('restoreLoses') };
    const newest = await load(latest);
    const kept = newest && sameBehaviour(currentFlow(), newest);
    if (!kept && !(await confirm({ ...question, confirmLabel: t('restore') }))) return;
    const { name, description, app, nodes, edges } = await withPositions(after!);
    onRestored();
    // Back may have opened another flow behind the question.
    if (currentFlow().id !== flow.id) return;
    edit((open) => void Object.assign(open, { name, description, app, nodes, edges }));
    toast(t('restored', { version: chosen }), { tone: 'success' });
  }

  const damagedId = versionId(flow.id, after ? other : chosen);
  return (
    <div className="flex min-h-0 gap-4 max-sm:flex-col sm:h-104">
      <div className="flex shrink-0 flex-col gap-4 overflow-auto max-sm:max-h-44 max-sm:border-b max-sm:pb-3 sm:w-52 sm:border-r sm:pr-3">
        <div>
          {entries.map(({ version, at }, index) => (
            <button
              key={version}
              type="button"
              aria-current={version === chosen}
              className="option hover:bg-hover aria-[current=true]:bg-hover"
              onClick={() => compare([version, numbers[index + 1] ?? nothing])}
            >
              <span className="grow">
                <span className="block font-medium">{labelOf(version)}</span>{' '}
                <span className="block text-xs text-faint">{formatDateTime(at)}</span>
              </span>
              {version === latest &&
                (record.published ? <Badge tone="success">{t('latest')}</Badge> : <Badge>{t('unpublished')}</Badge>)}
            </button>
          ))}
        </div>
        <div className="px-2">{children}</div>
      </div>
      <div className="flex min-h-0 min-w-0 grow flex-col gap-3">
        <div className="flex flex-wrap items-center gap-2">
          <h3 className="font-medium">{labelOf(chosen)}</h3>
          <span className="text-faint">{t('comparedWith')}</span>
          <Select
            aria-label={t('comparedWith')}
            className="w-32"
            value={String(other)}
            onChange={(value) => compare([chosen, Number(value)])}
            options={numbers.filter((n) => n !== chosen).map((n) => ({ value: String(n), label: labelOf(n) }))}
          />
          {chosen !== draft && (
            <Button className="ml-auto" disabled={!after} onClick={() => attempt(restore)}>
              {t('restore')}
            </Button>
          )}
        </div>
        <div tabIndex={0} className="min-h-0 overflow-auto">
          {before && after && <ChangeList before={before} after={after} />}
          {pair && !(before && after) && (
            <Notice
              tone="danger"
              action={
                <Button onClick={() => attempt(() => downloadDamaged(versions, damagedId, flow.name))}>
                  {t('download')}
                </Button>
              }
            >
              {t('damaged')}
            </Notice>
          )}
        </div>
      </div>
    </div>
  );
}
