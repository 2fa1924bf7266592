import type { Node, NodeProps } from '@xyflow/react';
import { CircleHelp, Wrench } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { FlowNode } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import type { CardProps } from '../../../nodes/view.ts';
import { views } from '../../../nodes/views.ts';
import { ErrorBoundary } from '../../../ui/error-boundary.tsx';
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

export type CardNode = Node<Pick<Card, 'chips' | 'takesMore'>, 'card'>;

const mostLines = 3;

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
  return (
    <>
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
  const Icon = view?.icon ?? CircleHelp;
  const isAgent = kind?.uses === 'tools';
  return (
    <div
      className={`card ${isAgent && run?.state === 'running' ? 'animate-working' : ''}`}
      data-state={run?.state}
      data-idle={facts.idle || undefined}
      data-unknown={!kind || undefined}
    >
      <div className="flex h-10 items-center gap-2 pr-3 pl-2" title={facts.idle ? t('idle') : view?.title()}>
        <Icon className={`size-6 rounded-md p-1.25 ${isAgent ? 'bg-agent-soft text-agent' : 'bg-subtle text-muted'}`} />
        <span className="grow truncate font-medium">{node.name}</span>
        {run && <StatusMark run={run} />}
      </div>
      <Ports id={id} facts={facts} taken={run?.port} />
      <div className="card-body">
        <Details node={node} facts={facts} />
        <Badges run={run} pinned={pinned} />
      </div>
      {run && <RunMessage run={run} />}
      <ProblemLine id={id} />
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
  return <Stack id={id} {...data} />;
}
