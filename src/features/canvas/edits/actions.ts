import { schemaOf } from '../../../adapters/api-import/literal.ts';
import { refuseUse } from '../../../core/flow/edits/connect.ts';
import { findHomes, withoutNodes } from '../../../core/flow/edits/docking.ts';
import { propertiesOf, toSchema } from '../../../core/flow/json-schema.ts';
import { askedInputs } from '../../../core/flow/parameters.ts';
import { isTool, type PlanNode } from '../../../core/flow/plan.ts';
import type { Flow } from '../../../core/flow/types.ts';
import { startsWith } from '../../../core/json-path.ts';
import { own } from '../../../core/json.ts';
import { views } from '../../../nodes/views.ts';
import { currentProgram, openNode, planNodeOf } from '../../../workspace/analysis.ts';
import { reveal, select, viewStore } from '../../../workspace/view.ts';
import { currentScene } from '../scene.ts';
import { draftOf, editCanvas, refused } from './edit-canvas.ts';
import { newNode, newToolBlock, type Seed } from './new-node.ts';

export { addChatAgent, addNode } from './add-node.ts';
export { aimCard, dropCards, dropConnection, moveCards } from './drops.ts';
export { connect, disconnect } from './edges.ts';
export { tidy } from './tidy.ts';

/** Docks a new tool under an agent and selects it. Returns its id. */
export function addTool(agentId: string, seed: Seed): string {
  const node = newNode(seed, 'tool');
  editCanvas((flow) => {
    draftOf(flow, openNode(agentId)).uses.push(node.id);
    flow.nodes.push(node);
  });
  reveal(node.id);
  return node.id;
}

/** Makes a node of the flow a tool of this agent too. */
export function linkTool(agentId: string, nodeId: string): void {
  const [agent, used] = [openNode(agentId), openNode(nodeId)];
  if (agent.uses.includes(used) || refused(refuseUse(agent, used))) return;
  editCanvas((flow) => {
    draftOf(flow, agent).uses.push(nodeId);
    if (isTool(used)) return;
    const draft = draftOf(flow, used);
    const { inputs, tool } = used.node;
    const staysStep = used.step && used.incoming.length + used.outgoing.length > 0;
    const asked = used.kind?.needsParameters
      ? Object.keys(inputs).map((name) => ({ name, required: true }))
      : askedInputs(used, currentProgram().findPlan);
    const isSample = (name: string): boolean =>
      views.get(used.node.kind)?.inputsAreSamples === true &&
      Object.hasOwn(inputs, name) &&
      !used.references.some(({ at }) => startsWith(at, ['inputs', name]));
    // A node that is only a tool keeps its other inputs as fixed ones.
    const open = asked.filter(({ name }) => staysStep || isSample(name) || (own(inputs, name) ?? '') === '');
    if (!staysStep) for (const { name } of open) delete draft.inputs[name];
    const parameters = toSchema(open);
    for (const { name } of open) if (isSample(name)) propertiesOf(parameters)[name] = schemaOf(inputs[name] ?? null);
    draft.tool = { parameters, ...(tool ?? newToolBlock(used.node)) };
  });
}

/** A node that only this caller had docked goes with its use. Left behind, it could come to run as a step. */
function dropUse(flow: Flow, caller: PlanNode, used: PlanNode): void {
  const { plan } = currentScene();
  const { id } = used.node;
  if (findHomes(plan).has(used) && used.callers.length === 1) return removeFrom(flow, withoutNodes(plan, [id]));
  draftOf(flow, caller).uses = caller.node.uses.filter((other) => other !== id);
  if (used.callers.length === 1) delete draftOf(flow, used).tool;
}

/** Takes over what is left, keeping the positions that the draft has been given. */
function removeFrom(flow: Flow, { nodes, edges }: Pick<Flow, 'nodes' | 'edges'>): void {
  const { allCards } = currentScene();
  flow.edges = edges;
  flow.nodes = nodes.map((node) => {
    const card = allCards.get(node.id);
    return !card || (node.position && !card.members) ? node : { ...node, position: { x: card.x, y: card.top } };
  });
}

export function removeUse(callerId: string, nodeId: string): void {
  editCanvas((flow) => dropUse(flow, openNode(callerId), openNode(nodeId)));
  deselectMissing();
}

export function setBody(loopId: string, body: Exclude<Seed, string> | { nodeId: string }): void {
  const loop = openNode(loopId);
  const isNew = 'kind' in body;
  if (!isNew && refused(refuseUse(loop, openNode(body.nodeId)))) return;
  const passed = `{{inputs.${loop.kind?.passes?.[0]?.name ?? 'item'}}}`;
  const chosen = isNew ? newNode(body, 'body', passed) : { ...openNode(body.nodeId).node, uses: [] };
  const { id } = chosen;
  const { plan } = currentScene();
  const replaced = loop.uses.filter(
    (old) => old.node.id !== id && findHomes(plan).has(old) && old.callers.length === 1,
  );
  editCanvas((flow) => {
    const { nodes, edges } = withoutNodes(
      plan,
      replaced.map(({ node }) => node.id),
    );
    // The new body may have been docked under the old one.
    const kept = nodes.some((node) => node.id === id) ? [] : [chosen];
    removeFrom(flow, {
      edges,
      nodes: [...nodes.map((node) => (node.id === loopId ? { ...node, uses: [id] } : node)), ...kept],
    });
  });
  if (isNew) reveal(id);
}

/** Docks a new node under a caller: as a tool, or as a loop's body. */
export function dock(callerId: string, seed: Seed): void {
  if (openNode(callerId).kind?.uses === 'body') setBody(callerId, typeof seed === 'string' ? { kind: seed } : seed);
  else addTool(callerId, seed);
}

function deselectMissing(): void {
  const { selection } = viewStore.getState();
  if (!selection.every(planNodeOf)) select(selection.filter(planNodeOf));
}

export function deleteNodes(ids: readonly string[]): void {
  if (ids.some(planNodeOf)) editCanvas((flow) => removeFrom(flow, withoutNodes(currentScene().plan, ids)));
  deselectMissing();
}
