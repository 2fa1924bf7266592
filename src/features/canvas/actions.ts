import { FlowError, type Failure } from '../../core/failure.ts';
import { newEdge, refuseEdge, refuseUse } from '../../core/flow/edits/connect.ts';
import { withoutNodes } from '../../core/flow/edits/remove.ts';
import { toSchema } from '../../core/flow/json-schema.ts';
import { askedInputs } from '../../core/flow/parameters.ts';
import { isTool, type PlanNode } from '../../core/flow/plan.ts';
import type { Edge, Flow, Position } from '../../core/flow/types.ts';
import { own } from '../../core/json.ts';
import { currentProgram, planNodeOf } from '../editor/analysis.ts';
import { currentFlow } from '../editor/document.ts';
import { reportError } from '../editor/report.ts';
import { reveal, select, useView } from '../editor/view.ts';
import { openPort, wireUp } from './add-node.ts';
import { editCanvas } from './edit-canvas.ts';
import { newNode, newToolBlock, type Seed } from './new-node.ts';
import { currentScene, edgeKey } from './scene.ts';

export { addChatAgent, addNode } from './add-node.ts';
export { tidy } from './tidy.ts';

function refused(reason: Failure | undefined): boolean {
  if (reason) reportError(new FlowError(reason));
  return reason !== undefined;
}

/** Docks a new tool under an agent and selects it. Returns its id. */
export function addTool(agentId: string, seed: Seed): string {
  const node = newNode(seed, 'tool');
  editCanvas((flow) => {
    flow.nodes[planNodeOf(agentId)!.index]!.uses.push(node.id);
    flow.nodes.push(node);
  });
  reveal(node.id);
  return node.id;
}

/** Makes a node of the flow a tool of this agent too. */
export function linkTool(agentId: string, nodeId: string): void {
  const [agent, used] = [planNodeOf(agentId)!, planNodeOf(nodeId)!];
  if (agent.uses.includes(used) || refused(refuseUse(agent, used))) return;
  editCanvas((flow) => {
    flow.nodes[agent.index]!.uses.push(nodeId);
    if (isTool(used)) return;
    const draft = flow.nodes[used.index]!;
    const { inputs, tool } = used.node;
    const staysStep = used.step && used.incoming.length + used.outgoing.length > 0;
    const asked = used.kind?.needsParameters
      ? Object.keys(inputs).map((name) => ({ name, required: true }))
      : askedInputs(used, currentProgram().findPlan);
    // A node that is only a tool keeps the inputs that it has as fixed ones.
    const open = asked.filter(({ name }) => staysStep || (own(inputs, name) ?? '') === '');
    if (!staysStep) for (const { name } of open) delete draft.inputs[name];
    draft.tool = { parameters: toSchema(open), ...(tool ?? newToolBlock(used.node)) };
  });
}

/** A node that only this caller had docked goes with its use. Left behind, it could come to run as a step. */
function dropUse(flow: Flow, caller: PlanNode, used: PlanNode): void {
  const { plan, hosts } = currentScene();
  const { id } = used.node;
  if (hosts.has(id) && used.callers.length === 1) return removeFrom(flow, withoutNodes(plan, [id]));
  flow.nodes[caller.index]!.uses = caller.node.uses.filter((other) => other !== id);
  if (used.callers.length === 1) delete flow.nodes[used.index]!.tool;
}

/** Takes over what is left, keeping the positions that the draft has been given. */
function removeFrom(flow: Flow, { nodes, edges }: Pick<Flow, 'nodes' | 'edges'>): void {
  const { cards } = currentScene();
  flow.edges = edges;
  flow.nodes = nodes.map((node) => {
    const card = cards.get(node.id);
    return node.position || !card ? node : { ...node, position: { x: card.x, y: card.y } };
  });
}

export function removeUse(callerId: string, nodeId: string): void {
  editCanvas((flow) => dropUse(flow, planNodeOf(callerId)!, planNodeOf(nodeId)!));
  deselectMissing();
}

export function setBody(loopId: string, body: { kind: string } | { nodeId: string }): void {
  const loop = planNodeOf(loopId)!;
  const added = 'kind' in body ? newNode(body.kind, 'body', '{{inputs.item}}') : undefined;
  const id = 'nodeId' in body ? body.nodeId : added!.id;
  if (!added && refused(refuseUse(loop, planNodeOf(id)!))) return;
  const { plan, hosts } = currentScene();
  const replaced = loop.uses.filter(
    ({ node, callers }) => node.id !== id && hosts.has(node.id) && callers.length === 1,
  );
  editCanvas((flow) => {
    const { nodes, edges } = withoutNodes(
      plan,
      replaced.map(({ node }) => node.id),
    );
    // The new body may have been docked under the old one.
    const kept = nodes.some((node) => node.id === id) ? [] : [added ?? { ...planNodeOf(id)!.node, uses: [] }];
    removeFrom(flow, {
      edges,
      nodes: [...nodes.map((node) => (node.id === loopId ? { ...node, uses: [id] } : node)), ...kept],
    });
  });
  if (added) reveal(id);
}

/** Docks a new node under a caller: as a tool, or as a loop's body. */
export function dock(callerId: string, kind: string): void {
  if (planNodeOf(callerId)!.kind?.uses === 'body') setBody(callerId, { kind });
  else addTool(callerId, kind);
}

function deselectMissing(): void {
  const { selection } = useView.getState();
  if (!selection.every(planNodeOf)) select(selection.filter(planNodeOf));
}

export function deleteNodes(ids: readonly string[]): void {
  if (ids.some(planNodeOf)) editCanvas((flow) => removeFrom(flow, withoutNodes(currentScene().plan, ids)));
  deselectMissing();
}

/** Adds an edge, or tells the user why it cannot be added. */
export function connect(fromId: string, toId: string, port?: string): void {
  const [from, to] = [planNodeOf(fromId)!, planNodeOf(toId)!];
  const way = port ?? (from.kind?.branching && openPort(from));
  if (refused(refuseEdge(from, to, way))) return;
  editCanvas((flow) => {
    flow.edges.push(newEdge(fromId, toId, way));
    wireUp(flow, from, way, to);
  });
}

export function disconnect(edge: Edge): void {
  const edges = currentFlow().edges.filter((other) => edgeKey(other) !== edgeKey(edge));
  if (edges.length < currentFlow().edges.length) editCanvas((flow) => void (flow.edges = edges));
}

export function moveCards(ids: Iterable<string>, by: Position, burst?: string): void {
  if (by.x === 0 && by.y === 0) return;
  const { plan, cards } = currentScene();
  editCanvas((flow) => {
    for (const id of ids) {
      const card = cards.get(id);
      if (card) flow.nodes[plan.byId.get(id)!.index]!.position = { x: card.x + by.x, y: card.y + by.y };
    }
  }, burst);
}
