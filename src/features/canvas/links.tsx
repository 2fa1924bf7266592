import { memo, useMemo, type ReactNode } from 'react';
import { cached } from '../../core/cached.ts';
import type { Trace } from '../../core/engine/trace.ts';
import { isOnlyCalled } from '../../core/flow/groups.ts';
import type { Edge, Flow } from '../../core/flow/types.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import { chipHeight } from '../../workspace/layout/geometry.ts';
import { useRunValue, useShownRun } from '../runs/index.ts';
import { curveOf, linkBetween, linkDown, type Place } from './curve.ts';
import { t } from './messages.ts';
import { edgeKey, type Link, type Scene } from './scene.ts';
import { chooseEdge, useCanvas } from './state.ts';

const SelectedEdge = onDemand(async () => (await import('./selected-edge.tsx')).SelectedEdge);

const edgeKeys = new WeakMap<Flow, Set<string>>();

/** An edge drawn since the run was neither taken nor skipped. */
function hadEdge(ran: Flow, key: string): boolean {
  return cached(edgeKeys, ran, () => new Set(ran.edges.map(edgeKey))).has(key);
}

function fateOf({ nodes }: Trace, { from, to, port }: Edge): 'Taken' | 'Skipped' | undefined {
  const ending = nodes.get(from)?.ending;
  const reached = nodes.get(to);
  if (!ending || ending.status === 'cancelled' || ending.status === 'waiting') return undefined;
  // A failure that stopped the run took no edge at all.
  if (ending.status === 'failed' && (!reached || reached.ending?.status === 'cancelled') && !ending.port)
    return undefined;
  return ending.status !== 'skipped' && ending.port === port ? 'Taken' : 'Skipped';
}

interface EdgeProps {
  id: string;
  edge: Edge;
  path: string;
  from: string;
  to: string;
}

const EdgePath = memo(function EdgePath({ id, edge, path, from, to }: EdgeProps): ReactNode {
  const label = t('edge', { from, to });
  const fate = useRunValue(useShownRun(), ({ trace, file }) =>
    hadEdge(file.flows[0], id) ? fateOf(trace, edge) : undefined,
  );
  const selected = useCanvas((canvas) => canvas.edge === id || canvas.aimedAt === id);
  return (
    <g
      role="img"
      aria-label={fate ? t(`edge${fate}`, { edge: label }) : label}
      className="edge nopan"
      data-edge={id}
      data-fate={fate}
      data-marked={selected || undefined}
      onClick={(event) => {
        event.stopPropagation();
        chooseEdge(id);
      }}
    >
      <path d={path} />
      <path d={path} />
    </g>
  );
});

/** From a chip to its node's own card: always for a group that is only called, else while either end is selected. */
function ToolLinks({ scene: { cards, plan }, place }: { scene: Scene; place: Place }): ReactNode {
  const marked = useCanvas((canvas) => canvas.marked);
  useCanvas((canvas) => canvas.measuredAt);
  const callers = useMemo(() => [...cards.values()].filter(({ chips }) => chips.some(({ linked }) => linked)), [cards]);
  return callers.flatMap((card) =>
    card.chips.map(({ id, callerId, linked }, index) => {
      const own = linked && cards.get(id);
      if (!own || !(marked.has(id) || marked.has(callerId) || isOnlyCalled(plan.byId.get(id)))) return null;
      const rows = card.chips.length - index + (card.takesMore ? 1 : 0);
      const [from, to] = [place(card), place(own)];
      const chip = { x: from.x, y: from.y + card.height - rows * chipHeight + 18 };
      const path =
        own.members && to.y > chip.y + 32
          ? linkDown(chip, { ...own, ...to })
          : linkBetween(chip, { ...own, x: to.x, y: to.y + 36 });
      return <path key={`${callerId} ${id}`} className="tool-link" d={path} />;
    }),
  );
}

/** Not React Flow's edges, which need the nodes at both their ends in the page, however far away. */
export function Links({ scene, links, place }: { scene: Scene; links: Link[]; place: Place }): ReactNode {
  const selected = useCanvas(({ edge }) => (edge ? links.find(({ key }) => key === edge) : undefined));
  const nameOf = (id: string): string => scene.plan.node(id).node.name;
  return (
    <>
      <svg className="drawing">
        {links.map((link) => (
          <EdgePath
            key={link.key}
            id={link.key}
            edge={link.edge}
            path={curveOf(link, place).path}
            from={nameOf(link.edge.from)}
            to={nameOf(link.edge.to)}
          />
        ))}
        <ToolLinks scene={scene} place={place} />
      </svg>
      {selected && <SelectedEdge key={selected.key} link={selected} place={place} />}
    </>
  );
}
