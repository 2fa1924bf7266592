import type { Node, NodeProps } from '@xyflow/react';
import { Wrench } from 'lucide-react';
import { memo, type CSSProperties, type ReactNode } from 'react';
import type { FlowNode } from '../../../core/flow/types.ts';
import { KindIcon } from '../../../nodes/kind-icon.tsx';
import { kinds } from '../../../nodes/kinds.ts';
import type { CardProps } from '../../../nodes/view.ts';
import { familyOf, views } from '../../../nodes/views.ts';
import { ErrorBoundary } from '../../../ui/error-boundary.tsx';
import { onDemand } from '../../../ui/on-demand.tsx';
import { editNode } from '../../../workspace/document.ts';
import { useNode } from '../../editor/index.ts';
import { usePinned } from '../../runs/index.ts';
import { t } from '../messages.ts';
import type { Card } from '../scene.ts';
import { useMarked } from '../state.ts';
import { AddChip, NodeChip } from './chip.tsx';
import { cardFacts, runFacts, type CardFacts } from './facts.ts';
import { Pieces } from './pieces.tsx';
import { Ports } from './ports.tsx';
import { Result } from './result.tsx';
import { Badges, ProblemLine, RunMessage, StatusMark, useBadToolName } from './status.tsx';
import { usePlanFacts, useRunFacts } from './use-stable.ts';

export type CardNode = Node<Pick<Card, 'chips' | 'takesMore'> & { frameHeight?: number }, 'card'>;

const Frame = onDemand(async () => (await import('./frame.tsx')).Frame);
const Folded = onDemand(async () => (await import('./frame.tsx')).Folded);

const mostLines = 3;

/** About how many ems wide a line must be for a title to fit on two, with no word broken. */
function titleEms(name: string): number {
  const words = name.split(/[\s\p{Script=Han}]/u);
  const han = name.match(/\p{Script=Han}/gu)?.length ?? 0;
  return 0.6 * Math.max(...words.map(({ length }) => length), (name.length + han) / 1.7);
}

function ToolName({ node }: { node: FlowNode }): ReactNode {
  return (
    <div className={`flex items-center gap-1.5 font-mono text-xs ${useBadToolName(node.id) ? 'text-danger' : ''}`}>
      <Wrench role="img" aria-label={t('tool')} className="size-3" />
      <span className="truncate">{node.tool?.name}</span>
    </div>
  );
}

/** What a run does not change. */
const Details = memo(function Details({ node, facts }: { node: FlowNode; facts: CardFacts }): ReactNode {
  const kind = kinds.get(node.kind);
  const blank =
    !node.folded && !node.description && facts.lines.length === 0 && !facts.isTool && !facts.ports.some(Boolean);
  return (
    <>
      {blank && kind && <div className="text-xs text-faint">{views.get(node.kind)?.summary()}</div>}
      {!kind && <div>{t('unknownKind', { kind: node.kind })}</div>}
      {node.description && <div className="line-clamp-3 whitespace-pre-line">{node.description}</div>}
      {facts.isTool && <ToolName node={node} />}
      {facts.lines.slice(0, mostLines).map(({ label, code, pieces }, index) => (
        <div key={index} className={`truncate text-xs ${code ? 'font-mono' : ''}`}>
          {label && <span className="mr-1.5 text-faint">{label}</span>}
          <Pieces pieces={pieces} />
        </div>
      ))}
      {facts.lines.length > mostLines && (
        <div className="text-xs text-faint">{t('more', { count: facts.lines.length - mostLines })}</div>
      )}
      {facts.idle && kind && <div className="text-xs italic">{t('idle')}</div>}
    </>
  );
});

function Face({ node }: { node: FlowNode }): ReactNode {
  const { id } = node;
  const facts = usePlanFacts((program) => cardFacts(program, id));
  const run = useRunFacts((trace) => runFacts(trace.nodes.get(id)));
  const pinned = usePinned(id);
  if (!facts) return null;
  const kind = kinds.get(node.kind);
  const view = views.get(node.kind);
  const isAgent = kind?.uses === 'tools';
  return (
    <div
      className={`card ${isAgent && run?.state === 'running' ? 'animate-working' : ''}`}
      data-family={familyOf(node.kind)}
      data-state={run?.state}
      data-idle={facts.idle || undefined}
      data-unknown={!kind || undefined}
    >
      <div className="card-face">
        <div className="card-header" title={facts.idle ? t('idle') : view?.title()}>
          <KindIcon kind={node.kind} tile />
          <span className="card-title" style={{ '--title-ems': titleEms(node.name) } as CSSProperties}>
            {node.name}
          </span>
          {run && <StatusMark run={run} />}
        </div>
        <Ports id={id} kind={node.kind} facts={facts} taken={run?.port} />
        <div className="card-body">
          <Details node={node} facts={facts} />
          {kind?.uses === 'members' && <Folded id={id} />}
          <Badges run={run} pinned={pinned} />
        </div>
        {run && <RunMessage run={run} />}
        <ProblemLine id={id} />
      </div>
      {kind?.ending && <Result id={id} name={node.name} />}
    </div>
  );
}

const Stack = memo(function Stack({ id, chips, takesMore }: { id: string } & CardNode['data']): ReactNode {
  const node = useNode(id);
  const marked = useMarked(id);
  if (!node) return null;
  const uses = kinds.get(node.kind)?.uses;
  const Own = views.get(node.kind)?.Card;
  const change: CardProps['change'] = (config, burst) =>
    editNode(id, (draft) => Object.assign(draft.config, config), burst);
  return (
    <>
      <div className="card-frame" data-marked={marked || undefined}>
        <ErrorBoundary resetKey={node}>
          {Own ? <Own node={node} selected={marked} change={change} /> : <Face node={node} />}
        </ErrorBoundary>
      </div>
      {(takesMore || chips.length > 0) && (
        <div className="dock">
          <ErrorBoundary resetKey={chips}>
            {chips.map((chip) => (
              <NodeChip key={`${chip.callerId} ${chip.id}`} {...chip} />
            ))}
          </ErrorBoundary>
          {takesMore && <AddChip id={id} name={node.name} isLoop={uses === 'body'} />}
        </div>
      )}
    </>
  );
});

/** React Flow renders this on every move, and what is inside it only when its node changes. */
export function NodeCard({ id, data }: NodeProps<CardNode>): ReactNode {
  return data.frameHeight ? <Frame id={id} height={data.frameHeight} /> : <Stack id={id} {...data} />;
}
