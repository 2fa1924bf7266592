import { findCut } from '../../../core/flow/edits/cut.ts';
import { newId } from '../../../core/new-id.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { subflowsOf } from '../../../nodes/resources.ts';
import { subflowKinds } from '../../../nodes/starters.ts';
import { extractSubflow } from '../../../nodes/subflow/extract.ts';
import { titleOf } from '../../../nodes/views.ts';
import { findRecord, isUntrusted, listRecords, type FlowRecord } from '../../../storage/flows.ts';
import { askText } from '../../../ui/overlays/prompts.tsx';
import { currentProgram } from '../../../workspace/analysis.ts';
import { currentFlow, documentStore, edit } from '../../../workspace/document.ts';
import { withPositions } from '../../../workspace/layout/layout.ts';
import { saveNow } from '../../../workspace/library/autosave.ts';
import { changeRecord, flowNamer } from '../../../workspace/library/records.ts';
import { pinsStore } from '../../../workspace/runs/pins.ts';
import { reveal } from '../../../workspace/view.ts';
import { callersOf, publishFlow } from '../../library/index.ts';
import { m } from '../menu-messages.ts';
import { flowNamers } from './new-node.ts';

/** The stamps of the subflows that this tab has extracted, by id. Editing one changes its stamp. */
const extracted = new Map<string, string | undefined>();

/** An extraction that was undone leaves its subflow behind, untouched and without callers. */
function isLeftOver({ id, stamp, trashedAt }: FlowRecord, records: FlowRecord[]): boolean {
  const { past } = documentStore.getState();
  return (
    !trashedAt &&
    extracted.has(id) &&
    extracted.get(id) === stamp &&
    callersOf(id, records).length === 0 &&
    ![...past, currentFlow()].some((flow) => subflowsOf(flow).some((call) => call.id === id))
  );
}

export async function extractSelection(ids: readonly string[]): Promise<void> {
  const { main } = currentProgram();
  const { steps } = findCut(main, ids);
  const forgetful = steps.find(
    ({ kind, config }) => main.startedBy !== 'flow' && kind?.memoryTokens?.(config) !== undefined,
  );
  const pinned = steps.find(({ node }) => pinsStore.getState().has(node.id));
  const wanted = await askText({
    title: m('extract'),
    message: [
      m('extractText'),
      forgetful && m('extractMemory', { name: forgetful.node.name }),
      pinned && m('extractPin', { name: pinned.node.name }),
    ].join(' '),
    label: m('extractName'),
    initial: steps[0]?.node.name,
    confirmLabel: m('extractConfirm'),
  });
  if (!wanted) return;
  await saveNow();
  const records = await listRecords();
  const replaced = records.find((record) => record.name === wanted && isLeftOver(record, records));
  const name = flowNamer(records.filter((record) => record !== replaced))(wanted);
  const before = currentFlow();
  const namers = flowNamers();
  const caller = {
    id: namers.id(subflowKinds.call),
    name: steps.some(({ node }) => node.name === name) ? name : namers.name(name),
  };
  const { flow, subflow } = extractSubflow(currentProgram(), kinds, ids, {
    id: newId(),
    name,
    caller,
    triggerName: titleOf(subflowKinds.trigger),
    outputName: titleOf(subflowKinds.ending),
  });
  const untrusted = await isUntrusted(before.id);
  if ((await publishFlow(await withPositions(subflow))) === undefined) return;
  if (untrusted) await changeRecord(subflow.id, { untrusted });
  extracted.set(subflow.id, (await findRecord(subflow.id))?.stamp);
  if (replaced) await changeRecord(replaced.id, { trashedAt: Date.now() });
  if (currentFlow() !== before) return;
  edit((draft) => Object.assign(draft, { nodes: flow.nodes, edges: flow.edges }));
  reveal(caller.id);
}
