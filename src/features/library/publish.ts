import { syntaxFindings } from '../../adapters/sandbox/syntax.ts';
import { Program } from '../../core/flow/program.ts';
import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { findRecord, listRecords } from '../../storage/flows.ts';
import { findPublished, loadVersion } from '../../storage/versions.ts';
import { toast } from '../../ui/overlays/toast.tsx';
import { bundleFlow } from '../../workspace/bundle.ts';
import { documentStore } from '../../workspace/document.ts';
import { saveNow } from '../../workspace/library/autosave.ts';
import { changeRecord } from '../../workspace/library/records.ts';
import { addVersion } from '../../workspace/library/versions.ts';
import { reveal } from '../../workspace/view.ts';
import { openOverlay } from '../editor/index.ts';
import { offerComparison } from '../evaluation/index.ts';
import { offerTestsBeforePublish } from '../tests/index.ts';
import { confirmDespite } from './publishing/caller-list.tsx';
import { callersOf, contractChanges } from './publishing/callers.ts';
import { t } from './publishing/messages.ts';
import { RefusalDialog, type Obstacle } from './publishing/refusal-dialog.tsx';

/** Publishes a flow for other flows to call. Gives the version's number, or undefined if nothing was published. */
export async function publishFlow(flow: Flow): Promise<number | undefined> {
  const version = await addCheckedVersion(flow);
  if (version !== undefined) toast(t('published', { name: flow.name, version }), { tone: 'success' });
  return version;
}

/** What the Publish button does. */
export async function publishAndShowWays(flow: Flow): Promise<void> {
  const version = await addCheckedVersion(flow);
  if (version !== undefined) await showWays(flow.id, version);
}

/** Shows how to use a published version, by default the latest. */
export async function showWays(id: string, version?: number): Promise<void> {
  const published = await findPublished(id, version);
  if (!published) return void toast(t('none'));
  const file = await bundleFlow(published);
  // Saved tests hold recordings of real runs.
  const flows = file.flows.map(({ tests: _tests, evaluation: _evaluation, ...rest }) => rest) as FlowFile['flows'];
  const props = { file: { ...file, flows }, version: published.version ?? 1 };
  await openOverlay(async () => (await import('./publishing/ways-dialog.tsx')).WaysDialog, props);
}

/** Undefined if the flow has problems or the user backed out. */
async function addCheckedVersion(flow: Flow): Promise<number | undefined> {
  await saveNow();
  const obstacles = await obstaclesOf(flow);
  if (obstacles.length > 0) {
    await openOverlay(async () => RefusalDialog, { name: flow.name, obstacles });
    return undefined;
  }
  if (!(await offerTestsBeforePublish(flow)) || !(await offerComparison(flow)) || !(await confirmContract(flow)))
    return undefined;
  return addVersion(flow);
}

export async function unpublishFlow({ id, name }: Flow): Promise<void> {
  const question = { title: t('unpublishTitle', { name }), effect: t('willFail'), confirmLabel: t('unpublish') };
  if (await confirmDespite(callersOf(id, await listRecords()), question)) await changeRecord(id, { published: false });
}

async function obstaclesOf(flow: Flow): Promise<Obstacle[]> {
  if (flow.nodes.length === 0) return [{ text: t('empty') }];
  // Checked as the latest published version, so that a flow that calls itself finds this state.
  const { flows: bundled, ...file } = await bundleFlow(flow);
  const next = { ...flow, published: true, version: Number.MAX_SAFE_INTEGER };
  const program = new Program({ ...file, flows: [next, ...bundled.slice(1)] }, kinds, syntaxFindings);
  const own = documentStore.getState().flow?.id === flow.id ? program.problemsOf(program.main).length : 0;
  return program.describeProblems().flatMap(({ warning, failure, nodeId, at }, index) => {
    return warning
      ? []
      : [{ text: describeFailure(failure), show: index < own ? () => reveal(nodeId, at) : undefined }];
  });
}

async function confirmContract(flow: Flow): Promise<boolean> {
  const latest = (await findRecord(flow.id))?.versions.at(-1);
  const before = latest && (await loadVersion(flow.id, latest.version));
  const effect = before ? contractChanges(before, flow).join('\n') : '';
  if (!effect) return true;
  const question = { title: t('breakingTitle'), effect, confirmLabel: t('publishAnyway') };
  return confirmDespite(callersOf(flow.id, await listRecords(), true), question);
}
