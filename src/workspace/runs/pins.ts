import { createStore } from 'zustand/vanilla';
import type { Json } from '../../core/json.ts';
import { pins } from '../../storage/pins.ts';
import { currentFlow, documentStore } from '../document.ts';
import { attempt } from '../notices.ts';

/** The open flow's pinned outputs, by node id. */
export const pinsStore = createStore<ReadonlyMap<string, Json>>(() => new Map());

export async function readPins(flowId: string): Promise<Map<string, Json>> {
  return new Map((await pins.list(flowId)).map(({ nodeId, output }) => [nodeId, output]));
}

export async function pin(nodeId: string, output: Json): Promise<void> {
  const ownerId = currentFlow().id;
  await pins.put({ id: `${ownerId} ${nodeId}`, ownerId, nodeId, output });
}

export async function unpin(...nodeIds: string[]): Promise<void> {
  await pins.delete(...nodeIds.map((nodeId) => `${currentFlow().id} ${nodeId}`));
}

async function refresh(): Promise<void> {
  const flowId = documentStore.getState().flow?.id;
  if (flowId === undefined) return;
  const outputs = await readPins(flowId);
  if (flowId === currentFlow().id) pinsStore.setState(outputs, true);
}

documentStore.subscribe(({ flow }, earlier) => {
  if (flow?.id === earlier.flow?.id) return;
  pinsStore.setState(new Map(), true);
  attempt(refresh);
});
pins.watch(() => attempt(refresh));
attempt(refresh);
