import { Hand, MessageCircleQuestion, Table2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { cached } from '../../core/cached.ts';
import { findRecord } from '../../storage/flows.ts';
import { parseRowId, waitingRuns, type WaitingRecord } from '../../storage/waiting.ts';
import { Button } from '../../ui/controls/button.tsx';
import { formatCount, formatRelativeTime } from '../../ui/format.ts';
import { Popover } from '../../ui/overlays/menu.tsx';
import { Picker, type PickerItem } from '../../ui/overlays/picker.tsx';
import { chatStoreOf } from '../../workspace/chat/chat-state.ts';
import { turnOf } from '../../workspace/chat/transcript.ts';
import { openFlow } from '../../workspace/library/navigation.ts';
import { attempt } from '../../workspace/notices.ts';
import { loadRun } from '../../workspace/runs/history.ts';
import { runsStore } from '../../workspace/runs/store.ts';
import { showDrawer } from '../../workspace/view.ts';
import { useQuery } from '../editor/index.ts';
import { t } from './messages.ts';
import { openWaiting } from './open.ts';

type Item = PickerItem & { record: WaitingRecord };

export function WaitingList({ ids }: { ids: string[] }): ReactNode {
  const count = formatCount(ids.length);
  const trigger = (
    <Button icon={Hand} aria-label={t('count', { count })} className="bg-warning-soft! text-warning! tabular-nums">
      <span className="max-md:hidden">{t('count', { count })}</span>
      <span className="md:hidden">{count}</span>
    </Button>
  );
  return (
    <Popover trigger={trigger} label={t('list')} align="end" className="w-96 max-w-[calc(100vw-1rem)]">
      {(close) => <Items ids={ids} onPick={(record) => (close(), attempt(() => goTo(record)))} />}
    </Popover>
  );
}

/** The ids come from the button, which watches the table. */
const unwatched = { watch: () => () => undefined };

function Items({ ids, onPick }: { ids: string[]; onPick: (record: WaitingRecord) => void }): ReactNode {
  const groups = new Map<string, string[]>();
  for (const id of ids) cached(groups, parseRowId(id)?.batchId ?? id, () => []).push(id);
  const key = [...groups.keys()].join();
  const records = useQuery(unwatched, () => firstOfEach([...groups.values()]), key);
  const items = records?.map((record) => toItem(record, groups.get(record.row ? record.ownerId : record.id)!.length));
  return items && <Picker placeholder={t('search')} items={items} onPick={({ record }) => onPick(record)} />;
}

/** Those that have waited longest come first. */
async function firstOfEach(groups: string[][]): Promise<WaitingRecord[]> {
  const rowOf = (id: string): number => parseRowId(id)?.row ?? 0;
  const firstIds = groups.map((ids) => ids.reduce((first, id) => (rowOf(id) < rowOf(first) ? id : first)));
  const records = await Promise.all(firstIds.map((id) => waitingRuns.get(id)));
  return records.filter((record) => record !== undefined).sort((a, b) => a.since - b.since);
}

function toItem(record: WaitingRecord, count: number): Item {
  const { id, flow, row, asked, since, waiting } = record;
  const first = waiting[0]!;
  const isQuestion = first.type === 'question';
  return {
    id,
    record,
    icon: row ? Table2 : isQuestion ? MessageCircleQuestion : Hand,
    label: isQuestion ? first.question.slice(0, 200).replaceAll('**', '') : t('approveTitle', { tool: first.tool }),
    description: [flow.name, formatRelativeTime(since), row ? t('rows', { count }) : asked].filter(Boolean).join(' · '),
  };
}

/** Shows the form where it belongs. That of a flow in the trash opens by itself. */
async function goTo(record: WaitingRecord): Promise<void> {
  const { id, flow, row } = record;
  const [found, stored] = await Promise.all([turnOf(record), findRecord(flow.id)]);
  if (!stored || stored.trashedAt || !(await openFlow(flow.id))) return openWaiting(id);
  showDrawer(found ? 'chat' : row ? 'batch' : 'trace');
  if (found) {
    const there = { conversationId: found.transcript.id, inputs: found.turn.inputs };
    return chatStoreOf(flow.id).setState((state) => (state.conversationId === there.conversationId ? state : there));
  }
  openWaiting(id);
  const run = !row && (await loadRun(id));
  if (run) runsStore.setState({ shown: run });
}
