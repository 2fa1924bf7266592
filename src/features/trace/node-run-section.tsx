import { ArrowRightToLine, Pencil, Pin, PinOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { setupOf } from '../../core/flow/plan.ts';
import type { Json } from '../../core/json.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import { Section } from '../../ui/section.tsx';
import { analysisStore, currentProgram } from '../../workspace/analysis.ts';
import { attempt } from '../../workspace/notices.ts';
import { pin, pinsStore, unpin } from '../../workspace/runs/pins.ts';
import { runPart } from '../../workspace/runs/rerun.ts';
import { openOverlay } from '../editor/index.ts';
import { FailureNotice, useNodeSpan, useShownRun, t as runText, RepeatsNote } from '../runs/index.ts';
import { SourceBadge, StatusBadge } from './badges.tsx';
import { t } from './debugger-messages.ts';

/** A node's last inputs and output, and the means to pin or edit that output. */
export function NodeRunSection({ nodeId }: { nodeId: string }): ReactNode {
  const span = useNodeSpan(nodeId);
  const pinned = useStore(pinsStore, (outputs) => outputs.get(nodeId));
  const isStep = useStore(analysisStore, ({ program }) => program.main.byId.get(nodeId)?.step);
  const { inputs, ending } = span ?? {};
  const output = ending?.status === 'succeeded' ? ending.output : undefined;
  const isPinned = pinned !== undefined;
  const run = useShownRun();
  const badges = (
    <>
      {span && <StatusBadge status={ending?.status ?? 'running'} />}
      {isPinned ? (
        <Badge tone="accent" icon={Pin}>
          {t('pinned')}
        </Badge>
      ) : (
        span && <SourceBadge span={span} />
      )}
    </>
  );
  const runButton = isStep && (
    <IconButton
      size="sm"
      icon={ArrowRightToLine}
      label={runText('runUpTo')}
      onClick={() => attempt(() => runPart({ kind: 'upTo', nodeId }))}
    />
  );
  return (
    <Section title={t('lastRun')} badge={badges} action={runButton}>
      {!span && !isPinned && <p className="text-sm text-muted">{t('notRunYet')}</p>}
      {ending?.error && <FailureNotice failure={ending.error} className="text-sm" />}
      {isStep && <RepeatsNote kind="upTo" nodeId={nodeId} run={run} />}
      <Value title={t('inputs')} value={inputs} />
      <Value title={t(isPinned ? 'pinnedOutput' : 'output')} value={isPinned ? pinned : output} />
      {isPinned && <p className="text-sm text-muted">{t('pinHint')}</p>}
      {(isStep || isPinned) && (
        <div className="flex gap-1.5">
          <Button
            size="sm"
            icon={isPinned ? PinOff : Pin}
            disabled={!isPinned && output === undefined}
            onClick={() => attempt(() => (isPinned || output === undefined ? unpin(nodeId) : pin(nodeId, output)))}
          >
            {t(isPinned ? 'unpin' : 'pin')}
          </Button>
          <Button size="sm" icon={Pencil} onClick={() => attempt(() => editOutput(nodeId, isPinned ? pinned : output))}>
            {t('editOutput')}
          </Button>
        </div>
      )}
    </Section>
  );
}

function Value({ title, value }: { title: string; value: Json | undefined }): ReactNode {
  if (value === undefined) return null;
  return (
    <div className="flex flex-col gap-1">
      <span className="text-sm font-medium text-muted">{title}</span>
      <JsonView value={value} depth={1} />
    </div>
  );
}

async function editOutput(nodeId: string, current: Json | undefined): Promise<void> {
  const planNode = currentProgram().main.node(nodeId);
  const slots =
    planNode.findings.length === 0 ? planNode.kind?.outputs?.(setupOf(planNode, currentProgram().findPlan)) : [];
  const blank = Object.fromEntries((slots ?? []).map(({ name, type }) => [name, type === 'text' ? '' : null]));
  const props = { name: planNode.node.name, output: current === undefined ? blank : current };
  const output = await openOverlay(async () => (await import('./pin-dialog.tsx')).PinDialog, props);
  if (output !== undefined) await pin(nodeId, output);
}
