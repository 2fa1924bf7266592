import { findCut } from '../../../core/flow/edits/cut.ts';
import { newId } from '../../../core/new-id.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { subflowKinds } from '../../../nodes/starters.ts';
import { extractSubflow } from '../../../nodes/subflow/extract.ts';
import { titleOf } from '../../../nodes/views.ts';
import { isUntrusted } from '../../../storage/flows.ts';
import { askText } from '../../../ui/overlays/prompts.tsx';
import { currentProgram } from '../../../workspace/analysis.ts';
import { currentFlow, edit } from '../../../workspace/document.ts';
import { withPositions } from '../../../workspace/layout/layout.ts';
import { changeRecord } from '../../../workspace/library/records.ts';
import { reveal } from '../../../workspace/view.ts';
import { publishFlow } from '../../library/index.ts';
import { m } from '../menu-messages.ts';
import { flowNamers } from './new-node.ts';

export async function extractSelection(ids: readonly string[]): Promise<void> {
  const { main } = currentProgram();
  const { steps } = findCut(main, ids);
  const forgetful = steps.find(
    ({ kind, config }) => main.startedBy !== 'flow' && kind?.memoryTokens?.(config) !== undefined,
  );
  const name = await askText({
    title: m('extract'),
    message: [m('extractText'), forgetful && m('extractMemory', { name: forgetful.node.name })].join(' '),
    label: m('extractName'),
    initial: steps[0]?.node.name,
    confirmLabel: m('extractConfirm'),
  });
  if (!name) return;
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
  if (currentFlow() !== before) return;
  edit((draft) => Object.assign(draft, { nodes: flow.nodes, edges: flow.edges }));
  reveal(caller.id);
}
