import { Maximize2, Minimize2, Plus, Wrench } from 'lucide-react';
import { memo, type MouseEvent, type ReactNode } from 'react';
import './frame.css';
import { isOnlyCalled } from '../../../core/flow/groups.ts';
import { defineMessages } from '../../../i18n/messages.ts';
import { KindIcon } from '../../../nodes/kind-icon.tsx';
import { familyOf } from '../../../nodes/views.ts';
import { Button, IconButton } from '../../../ui/controls/button.tsx';
import { attempt } from '../../../workspace/notices.ts';
import { useNode } from '../../editor/index.ts';
import { usePinned } from '../../runs/index.ts';
import { openNodePicker } from '../popups.ts';
import { useCanvas, useMarked } from '../state.ts';
import { cardFacts, runFacts } from './facts.ts';
import { Ports } from './ports.tsx';
import { Badges, ProblemLine, RunMessage, StatusMark } from './status.tsx';
import { usePlanFacts, useRunFacts } from './use-stable.ts';

const t = defineMessages({
  fold: ['Fold {name}', '折叠“{name}”'],
  unfold: ['Unfold {name}', '展开“{name}”'],
  addTo: ['Add a step to {name}', '为“{name}”添加步骤'],
  add: ['Add a step', '添加步骤'],
  orDrag: ['or drag cards in', '或把卡片拖进来'],
  tool: ['Tool', '工具'],
});

const mostIcons = 7;

function toggle(event: MouseEvent, id: string): void {
  event.stopPropagation();
  attempt(async () => (await import('../edits/groups.ts')).toggleFold(id));
}

function add(event: MouseEvent<HTMLElement>, id: string): void {
  event.stopPropagation();
  openNodePicker(event.currentTarget, { within: id });
}

/** A group that is unfolded. Its members are cards of their own, which stand on it. */
export const Frame = memo(function Frame({ id, height }: { id: string; height: number }): ReactNode {
  const node = useNode(id);
  const marked = useMarked(id);
  const aimed = useCanvas(({ aimedFrame, moving }) => aimedFrame === id && !moving?.has(id));
  const facts = usePlanFacts((program) => cardFacts(program, id));
  const run = useRunFacts((trace) => runFacts(trace.nodes.get(id)));
  const called = usePlanFacts(({ main }) => isOnlyCalled(main.byId.get(id)));
  const pinned = usePinned(id);
  if (!node || !facts) return null;
  const { name, description, tool, uses } = node;
  return (
    <div
      className="frame"
      style={{ height }}
      data-family={familyOf(node.kind)}
      data-state={run?.state}
      data-idle={facts.idle || undefined}
      data-marked={marked || undefined}
      data-aimed={aimed || undefined}
    >
      <div className="frame-header" title={description}>
        <KindIcon kind={node.kind} tile />
        <span className="frame-title">{name}</span>
        <span className="frame-detail">
          {facts.isTool && <Wrench role="img" aria-label={t('tool')} className="size-3" />}
          <span className={`truncate ${facts.isTool ? 'font-mono' : ''}`}>
            {facts.isTool ? tool?.name : description}
          </span>
        </span>
        <Badges run={run} pinned={pinned} />
        {run && <StatusMark run={run} />}
        <span className="nodrag flex">
          <IconButton size="sm" icon={Plus} label={t('addTo', { name })} onClick={(event) => add(event, id)} />
          <IconButton size="sm" icon={Minimize2} label={t('fold', { name })} onClick={(event) => toggle(event, id)} />
        </span>
      </div>
      {!called && <Ports id={id} kind={node.kind} facts={facts} taken={run?.port} />}
      {uses.length === 0 ? (
        <div className="flex grow flex-col items-center justify-center gap-1 text-xs text-muted">
          <Button size="sm" icon={Plus} className="nodrag pointer-events-auto" onClick={(event) => add(event, id)}>
            {t('add')}
          </Button>
          {t('orDrag')}
        </div>
      ) : (
        <div className="frame-notices">
          {run && <RunMessage run={run} />}
          <ProblemLine id={id} />
        </div>
      )}
    </div>
  );
});

/** What a folded group's card shows of its members. */
export function Folded({ id }: { id: string }): ReactNode {
  const name = useNode(id)?.name ?? '';
  const members =
    usePlanFacts(({ main }) => main.byId.get(id)?.uses.map(({ node }) => ({ kind: node.kind, name: node.name }))) ?? [];
  return (
    <div className="flex items-center gap-1.5">
      {members.slice(0, mostIcons).map((member, index) => (
        <span key={index} role="img" aria-label={member.name} title={member.name}>
          <KindIcon kind={member.kind} />
        </span>
      ))}
      <span className="grow text-xs text-faint">{members.length > mostIcons && `+${members.length - mostIcons}`}</span>
      <IconButton
        size="sm"
        className="nodrag -my-1 -mr-1.5"
        icon={Maximize2}
        label={t('unfold', { name })}
        onClick={(event) => toggle(event, id)}
      />
    </div>
  );
}
