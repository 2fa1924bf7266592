import type { Flow } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';
import { listRecords, loadDraft } from '../../storage/flows.ts';
import { listPublished } from '../../storage/versions.ts';
import { currentFlow } from '../editor/document.ts';

/** The names of the drafts and published flows with a node whose settings pass the test. */
export async function flowsUsing(uses: (config: JsonObject) => boolean): Promise<string[]> {
  const open = currentFlow();
  const others = (await listRecords()).filter(({ id, trashedAt }) => !trashedAt && id !== open.id);
  const drafts = await Promise.all(others.map(({ id }) => loadDraft(id).catch(() => undefined)));
  const flows: Flow[] = [open, ...drafts.flatMap((draft) => draft?.flow ?? []), ...(await listPublished())];
  return [...new Set(flows.filter(({ nodes }) => nodes.some(({ config }) => uses(config))).map(({ name }) => name))];
}
