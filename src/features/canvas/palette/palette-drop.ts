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

/** Docks a new tool to the selected agent, or else the last. */
export function addAsTool(kind: string): void {
  addToAgent(kind, findAgent(viewStore.getState().selection.at(-1)));
}

export function addEntry(kind: string): void {
  if (views.get(kind)?.asTool === 'only') addAsTool(kind);
  else addNode(kind);
}

export function dropEntry(kind: string, point: Position, { id, edge, inDock }: Target): void {
  const onto = planNodeOf(id ?? '');
  const { trigger, inert } = kinds.get(kind) ?? {};
  const asTool = views.get(kind)?.asTool;
  const callable = fitsIntoEdge({ kind: kinds.get(kind) });
  const uses = onto?.kind?.uses;
  if (asTool === 'only') return addToAgent(kind, findAgent(id, point));
  if (callable && uses && (inDock || (asTool && uses === 'tools'))) return dock(onto.node.id, kind);
  if (asTool && inDock && onto?.callers.some((caller) => caller.kind?.uses === 'tools'))
    return addToAgent(kind, findAgent(id));
  if (edge && callable) addNode(kind, { into: edge });
  else if (onto?.step && !onto.kind?.ending && !trigger && !inert)
    addNode(kind, { after: { id: onto.node.id, port: openPort(onto) } });
  else addNode(kind, { position: { x: point.x - cardWidth / 2, y: point.y - headerHeight / 2 } });
}
