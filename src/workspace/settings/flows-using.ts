import type { CredentialRef } from '../../core/engine/host.ts';
import type { Flow, FlowNode } from '../../core/flow/types.ts';
import { newId } from '../../core/new-id.ts';
import { listRecords, loadDraft } from '../../storage/flows.ts';
import { listPublished } from '../../storage/versions.ts';
import { documentStore, edit } from '../document.ts';
import { saveNow, storeEdit } from '../library/autosave.ts';
import { sentAs } from './credential-uses.ts';

/** None on the app page, which has these settings too. */
function openFlows(): Flow[] {
  const { flow } = documentStore.getState();
  return flow ? [flow] : [];
}

/** Every stored draft except the open one. A damaged draft cannot run, so it uses nothing. */
async function otherDrafts(): Promise<NonNullable<Awaited<ReturnType<typeof loadDraft>>>[]> {
  const others = (await listRecords()).filter(({ id, trashedAt }) => !trashedAt && id !== openFlows()[0]?.id);
  const drafts = await Promise.all(others.map(({ id }) => loadDraft(id).catch(() => undefined)));
  return drafts.filter((draft) => draft !== undefined);
}

/** The names of the drafts and published flows with a node that passes the test. */
export async function flowsUsing(uses: (node: FlowNode) => boolean): Promise<string[]> {
  const flows: Flow[] = [...openFlows(), ...(await otherDrafts()).map(({ flow }) => flow), ...(await listPublished())];
  return [...new Set(flows.filter(({ nodes }) => nodes.some(uses)).map(({ name }) => name))];
}

/**
 * Makes every draft send a credential as `ref` says. Published flows cannot change, so it gives the names of those
 * that send it otherwise.
 */
export async function updateCredentialInDrafts(ref: CredentialRef): Promise<string[]> {
  for (const open of openFlows()) {
    const changed = sentAs(open, ref);
    if (changed !== open) edit((flow) => void (flow.nodes = changed.nodes));
  }
  await saveNow();
  for (const { flow, record } of await otherDrafts()) {
    const changed = sentAs(flow, ref);
    if (changed !== flow) await storeEdit(changed, record.stamp, newId());
  }
  return (await listPublished()).filter((flow) => sentAs(flow, ref) !== flow).map(({ name }) => name);
}
