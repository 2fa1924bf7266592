import type { Position } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { views } from '../../../nodes/views.ts';
import { planNodeOf } from '../../../workspace/analysis.ts';
import { cardWidth, headerHeight } from '../../../workspace/layout/geometry.ts';
import { viewStore } from '../../../workspace/view.ts';
import { addNode, addTool, dock } from '../edits/actions.ts';
import { addChatAgent } from '../edits/add-node.ts';
import { fitsIntoEdge } from '../edits/edges.ts';
import { asOneStep } from '../edits/edit-canvas.ts';
import { openPort } from '../edits/rewire.ts';
import { currentScene } from '../scene.ts';
import type { Target } from '../target.ts';
import type { PaletteEntry } from './palette-drag.ts';

/** The agent that a node is or hangs under, else the nearest to `point`, else the last. */
export function findAgent(id: string | undefined, point?: Position): string | undefined {
  const { plan, cards } = currentScene();
  const planNode = planNodeOf(id ?? '');
  const own = [planNode, ...(planNode?.callers ?? [])].find((candidate) => candidate?.kind?.uses === 'tools');
  if (own) return own.node.id;
  const agents = plan.nodes.flatMap(({ kind, node }) => (kind?.uses === 'tools' && cards.get(node.id)) || []);
  const distance = ({ x, y }: Position): number => (point ? Math.hypot(x + cardWidth / 2 - point.x, y - point.y) : 0);
  return agents.reverse().sort((a, b) => distance(a) - distance(b))[0]?.id;
}

/** A flow without an agent gets one, since a tool is of no use alone. */
function addToAgent(kind: string, agentId: string | undefined): void {
  asOneStep(() => addTool(agentId ?? (currentScene().cards.size === 0 ? addChatAgent() : addNode('agent')), kind));
}

export function addEntry({ kind, asTool }: PaletteEntry): void {
  if (asTool) addToAgent(kind, findAgent(viewStore.getState().selection.at(-1)));
  else addNode(kind);
}

export function dropEntry({ kind, asTool }: PaletteEntry, point: Position, { id, edge, inDock }: Target): void {
  const onto = planNodeOf(id ?? '');
  const { trigger, inert } = kinds.get(kind) ?? {};
  const callable = fitsIntoEdge({ kind: kinds.get(kind) });
  if (callable && onto?.kind?.uses && (inDock || asTool) && views.get(kind)?.group) return dock(onto.node.id, kind);
  if (asTool) return addToAgent(kind, findAgent(id, point));
  if (edge && callable) addNode(kind, { into: edge });
  else if (onto?.step && !trigger && !inert) addNode(kind, { after: { id: onto.node.id, port: openPort(onto) } });
  else addNode(kind, { position: { x: point.x - cardWidth / 2, y: point.y - headerHeight / 2 } });
}
