import type { ReactNode } from 'react';
import type { Flow, FlowNode, Position } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { familyOf, views } from '../../../nodes/views.ts';

const size = 28;
const chip = 18;
const step = { x: 56, y: 44 };

/** A flow's shape in miniature: an icon for each card in its column and row, with its tools under it. */
export function Preview({ flow }: { flow: Flow }): ReactNode {
  const byId = new Map(flow.nodes.map((node) => [node.id, node]));
  // A group shows as one icon, with its members under it.
  const members = new Set(flow.nodes.flatMap(({ kind, uses }) => (kinds.get(kind)?.uses === 'members' ? uses : [])));
  const cards = flow.nodes.flatMap((node) =>
    node.position && !members.has(node.id) ? { node, ...node.position } : [],
  );
  const columns = [...new Set(cards.map(({ x }) => x))].sort((a, b) => a - b);
  const tiles = columns.flatMap((left, column) => {
    const stack = cards.filter(({ x }) => x === left).sort((a, b) => a.y - b.y);
    return stack.map(({ node }, row) => ({
      node,
      side: size,
      x: (column - (columns.length - 1) / 2) * step.x,
      y: (row - (stack.length - 1) / 2) * (stack.length > 2 ? size + 6 : step.y),
    }));
  });
  const places = new Map<string, Position>(tiles.map((tile) => [tile.node.id, tile]));
  const lines = flow.edges.flatMap(({ from, to }) => {
    const [start, end] = [places.get(from), places.get(to)];
    return start && end ? [[start, end] as const] : [];
  });
  for (const caller of tiles.slice()) {
    const { uses } = caller.node;
    for (const [index, used] of uses.entries()) {
      const place = places.get(used) ?? {
        x: caller.x + (index - (uses.length - 1) / 2) * (chip + 6),
        y: caller.y + 36,
      };
      lines.push([caller, place]);
      const node = byId.get(used);
      if (node && !places.has(used)) tiles.push({ node, side: chip, ...place });
    }
  }
  const middle = (Math.min(...tiles.map(({ y }) => y)) + Math.max(...tiles.map(({ y }) => y))) / 2;
  const width = Math.max(250, columns.length * step.x + 10);
  return (
    <svg aria-hidden viewBox={`${-width / 2} ${middle - 56} ${width} 112`} className="h-28 w-full">
      {lines.map(([from, to], index) => (
        <line key={index} x1={from.x} y1={from.y} x2={to.x} y2={to.y} className="stroke-edge" />
      ))}
      {tiles.map((tile) => (
        <Tile key={tile.node.id} {...tile} />
      ))}
    </svg>
  );
}

function Tile({ node, side, x, y }: Position & { node: FlowNode; side: number }): ReactNode {
  const view = views.get(node.kind);
  const icon = side === size ? 14 : 10;
  return (
    <g transform={`translate(${x} ${y})`} data-family={familyOf(node.kind)} className="text-family">
      <rect
        x={-side / 2}
        y={-side / 2}
        width={side}
        height={side}
        rx={side / 4}
        className="fill-family-soft stroke-family/40"
      />
      <foreignObject x={-icon / 2} y={-icon / 2} width={icon} height={icon}>
        {view && <view.icon className="block size-full" />}
      </foreignObject>
    </g>
  );
}
