import type { JsonObject } from '../../core/json.ts';
import type { PageRun } from './store.ts';

export async function runPart(_part: { kind: string; nodeId: string }): Promise<void> {}

export async function tryOneTool(_nodeId: string, _args: JsonObject): Promise<PageRun | undefined> {
  return undefined;
}
