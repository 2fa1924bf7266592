import { Columns2, History, Star, Trash2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { historyBudget } from '../../runtime/runs/history.ts';
import { bytesOf, deleteRuns, runs } from '../../storage/runs.ts';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { Checkbox } from '../../ui/controls/checkbox.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { formatCount, formatDateTime, formatDuration, formatRelativeTime, formatSize } from '../../ui/format.ts';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { toast } from '../../ui/overlays/toast.tsx';
import { ProgressBar } from '../../ui/progress-bar.tsx';
import { attempt } from '../../workspace/notices.ts';
import { listHistory, loadRun, untilReleased, type HistoryItem } from '../../workspace/runs/history.ts';
import { runsStore } from '../../workspace/runs/store.ts';
import { useFlow, useQuery } from '../editor/index.ts';
import { StatusBadge, WayBadge, t as traceText, showInTrace } from '../trace/index.ts';
import { compareRuns } from './compare.ts';
import { t } from './messages.ts';

const pageSize = 50;

export function HistoryPanel(): ReactNode {
  const flowId = useFlow(({ id }) => id);
  const items = useHistory(flowId);
  const used = useQuery(runs, async () => bytesOf(await runs.list())) ?? 0;
  const [ticked, setTicked] = useState<string[]>([]);
  const [count, setCount] = useState(pageSize);
  if (!items) return null;
  const [later, earlier] = items.filter(({ id }) => ticked.includes(id));
  const tick = (id: string, on: boolean): void =>
    setTicked(on ? [...ticked.slice(-1), id] : ticked.filter((other) => other !== id));
  const budget = t('budget', { used: formatSize(used), budget: formatSize(historyBudget) });

  return (
    <div className="flex min-h-0 grow flex-col">
      {items.length === 0 ? (
        <div className="grow">
          <EmptyState icon={History} title={t('noRuns')}>
            {t('noRunsHint')}
          </EmptyState>
        </div>
      ) : (
        <>
          <div className="flex h-10 shrink-0 items-center gap-1.5 border-b px-3">
            <span className="grow truncate text-sm text-muted">{!earlier && t('pickToCompare')}</span>
            <Button
              size="sm"
              icon={Columns2}
              disabled={!earlier}
              onClick={earlier && later && (() => attempt(() => compareRuns(earlier.id, later.id)))}
            >
              {t('compare')}
            </Button>
            <Button size="sm" variant="ghost" onClick={() => attempt(() => clear(items))}>
              {t('clear')}
            </Button>
          </div>
          <div className="min-h-0 grow overflow-y-auto">
            <ul aria-label={t('runs')}>
              {items.slice(0, count).map((item) => (
                <Row key={item.id} item={item} ticked={ticked.includes(item.id)} onTick={(on) => tick(item.id, on)} />
              ))}
            </ul>
            {items.length > count && (
              <Button variant="ghost" className="m-2" onClick={() => setCount(count + pageSize)}>
                {t('showMore')}
              </Button>
            )}
          </div>
        </>
      )}
      <div className="flex shrink-0 flex-col gap-1.5 border-t p-3 text-sm text-muted">
        {budget}
        <ProgressBar label={budget} value={Math.min(used, historyBudget)} max={historyBudget} />
        <span className="text-xs text-faint">{t('budgetHint')}</span>
      </div>
    </div>
  );
}

/** A closed tab writes nothing, so a run under way is watched through its lock as well. */
function useHistory(flowId: string): HistoryItem[] | undefined {
  const stored = useQuery(runs, () => listHistory(flowId), flowId);
  const [later, setLater] = useState<{ after: unknown; items: HistoryItem[] }>();
  const items = later && later.after === stored ? later.items : stored;
  useEffect(() => {
    const abort = new AbortController();
    const refresh = async (): Promise<void> => setLater({ after: stored, items: await listHistory(flowId) });
    for (const { id, status } of items ?? [])
      if (status === 'running')
        untilReleased(id, abort.signal)
          .then(refresh)
          // The wait is aborted when the list changes.
          .catch(() => undefined);
    return () => abort.abort();
  }, [flowId, stored, items]);
  return items;
}

function Row({
  item,
  ticked,
  onTick,
}: {
  item: HistoryItem;
  ticked: boolean;
  onTick: (on: boolean) => void;
}): ReactNode {
  const { id, status, way, asked, answered, startedAt, durationMs, tokens, starred = false } = item;
  const isShown = useStore(runsStore, ({ shown }) => shown?.id === id);
  const facts = [
    formatRelativeTime(startedAt),
    durationMs !== undefined && formatDuration(durationMs),
    tokens && traceText('tokens', { tokens: formatCount(tokens, 'compact') }),
  ];
  return (
    <li className={`flex items-start gap-2 border-b py-2 pr-1.5 pl-3 hover:bg-hover ${isShown ? 'bg-subtle' : ''}`}>
      <span className="pt-0.5">
        <Checkbox aria-label={t('pick', { time: formatDateTime(startedAt) })} checked={ticked} onChange={onTick} />
      </span>
      <button
        type="button"
        aria-current={isShown}
        className="flex min-w-0 grow flex-col gap-1 text-left"
        onClick={() => attempt(() => show(id))}
      >
        <span className="truncate font-medium">{asked || t('noInput')}</span>
        {answered && <span className="truncate text-sm text-muted">{answered}</span>}
        <span className="flex flex-wrap items-center gap-1.5 text-xs text-faint" title={formatDateTime(startedAt)}>
          <StatusBadge status={status} />
          <WayBadge way={way} />
          {facts.filter(Boolean).join(' · ')}
        </span>
      </button>
      <div className="flex shrink-0">
        <IconButton
          size="sm"
          icon={Star}
          label={t('star')}
          aria-pressed={starred}
          className={starred ? '[&>svg]:fill-current' : ''}
          onClick={() => attempt(() => runs.update(id, (run) => run && { ...run, starred: !starred }))}
        />
        <IconButton
          size="sm"
          icon={Trash2}
          label={t('delete')}
          disabled={isOpen(item)}
          onClick={() => attempt(() => remove(item))}
        />
      </div>
    </li>
  );
}

/** A replay only shows where its run waited. */
function isOpen({ status, way }: HistoryItem): boolean {
  return status === 'running' || (status === 'waiting' && way !== 'replay');
}

async function show(id: string): Promise<void> {
  const shown = await loadRun(id);
  if (!shown) return void toast(t('gone'), { tone: 'warning' });
  showInTrace(shown);
}

async function remove({ id, starred }: HistoryItem): Promise<void> {
  if (!starred || (await confirm({ title: t('deleteStarred'), confirmLabel: t('delete'), danger: true })))
    await deleteRuns([id]);
}

async function clear(items: HistoryItem[]): Promise<void> {
  if (await confirm({ title: t('clearTitle'), message: t('clearHint'), confirmLabel: t('clear'), danger: true }))
    await deleteRuns(items.filter((item) => !item.starred && !isOpen(item)).map(({ id }) => id));
}
