import { Columns2, Download, Ellipsis, FlaskConical, Hand, ListPlus, Repeat, StepForward } from 'lucide-react';
import { useDeferredValue, type ReactNode } from 'react';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { Menu } from '../../ui/overlays/menu.tsx';
import { download, saveName } from '../../workspace/download.ts';
import { attempt } from '../../workspace/notices.ts';
import { replayRun, runPart } from '../../workspace/runs/rerun.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { cleanRecord } from '../../workspace/settings/stored-secrets.ts';
import { showDrawer } from '../../workspace/view.ts';
import { useFlow } from '../editor/index.ts';
import { useRunValue, RepeatsNote } from '../runs/index.ts';
import { reviewRecord } from '../secrets/index.ts';
import { saveAsTest } from '../tests/index.ts';
import { WayBadge } from '../trace/index.ts';
import { openWaiting, t as waitingText, useWaitingRun } from '../waiting/index.ts';
import { compareRuns } from './compare.ts';
import { t } from './messages.ts';

export function RunActions({ run }: { run: PageRun }): ReactNode {
  // These can wait for the frame that shows the run as ended.
  const status = useDeferredValue(useRunValue(run, ({ result }) => result?.status));
  const isOpen = useFlow(({ id }) => id === run.file.flows[0].id);
  const waiting = useWaitingRun(run.id);
  const { way, basedOn } = run.recording;
  if (!status || !isOpen || way === 'tool') return null;
  const canResume = status !== 'succeeded' && (status !== 'waiting' || run.interrupted);
  const items = [
    (status === 'failed' || status === 'waiting') && {
      label: t('replay'),
      icon: Repeat,
      onSelect: () => attempt(() => replayRun(run)),
    },
    basedOn !== undefined && {
      label: t('compareWithOriginal'),
      icon: Columns2,
      onSelect: () => attempt(() => compareRuns(basedOn, run.id)),
    },
    { label: t('compareWithOther'), icon: Columns2, onSelect: () => showDrawer('history') },
    { label: t('exportOtel'), icon: Download, onSelect: () => attempt(() => exportOtel(run)) },
  ];
  return (
    <div className="flex flex-wrap items-center gap-1.5">
      <WayBadge way={way} />
      {waiting && (
        <Button size="sm" variant="primary" icon={Hand} onClick={() => openWaiting(run.id)}>
          {waitingText('answer')}
        </Button>
      )}
      {canResume && (
        <Button
          size="sm"
          icon={StepForward}
          title={t('resumeHint')}
          onClick={() => attempt(() => runPart({ kind: 'resume' }, run))}
        >
          {t('resume')}
        </Button>
      )}
      {status === 'succeeded' && (
        <Button size="sm" icon={Repeat} title={t('replayHint')} onClick={() => attempt(() => replayRun(run))}>
          {t('replay')}
        </Button>
      )}
      {status !== 'cancelled' && status !== 'waiting' && (
        <Button size="sm" icon={FlaskConical} onClick={() => attempt(() => saveAsTest({ runIds: [run.id] }))}>
          {t('saveAsTest')}
        </Button>
      )}
      <IconButton size="sm" icon={ListPlus} label={t('addCase')} onClick={() => attempt(() => addCase(run.id))} />
      <Menu align="end" trigger={<IconButton size="sm" icon={Ellipsis} label={t('moreActions')} />} items={items} />
      {canResume && <RepeatsNote kind="resume" run={run} />}
    </div>
  );
}

async function addCase(runId: string): Promise<void> {
  await (await import('../../workspace/evaluation/cases.ts')).addRunAsCase(runId);
}

async function exportOtel({ id, file, trace, result, recording }: PageRun): Promise<void> {
  const { toOtlp } = await import('../../adapters/otel/otlp.ts');
  const otlp = toOtlp(trace, (result?.conversation ?? recording.start.conversation)?.id);
  const reviewed = await reviewRecord(cleanRecord(otlp), 'trace');
  if (reviewed)
    download(`${saveName(file.flows[0].name)}-${id}.otel.json`, JSON.stringify(reviewed), 'application/json');
}
