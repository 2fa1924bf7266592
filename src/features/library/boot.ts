import type { FlowFile } from '../../core/flow/types.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { openDatabase } from '../../storage/database.ts';
import { lossStore } from '../../storage/errors.ts';
import { flows } from '../../storage/flows.ts';
import { toast } from '../../ui/overlays/toast.tsx';
import { currentFlow, documentStore } from '../../workspace/document.ts';
import { startAutosave, unsavedFlows } from '../../workspace/library/autosave.ts';
import { createFlow, openFlow, openLatest, setAddress } from '../../workspace/library/navigation.ts';
import { persistAtFirstEdit } from '../../workspace/library/persistence.ts';
import { keepEditsOnLeaving, recoverEdits } from '../../workspace/library/rescue.ts';
import { attempt, reportError } from '../../workspace/notices.ts';
import { hintedFlow } from '../../workspace/view.ts';
import { importFiles } from './commands.ts';
import { t } from './messages.ts';
import { addTemplate, fetchTemplate } from './transfer/add-template.ts';

/** Resolves once a flow is open, whatever state the storage is in. */
export async function bootLibrary(): Promise<void> {
  const address = new URLSearchParams(location.hash.slice(1));
  lossStore.subscribe((loss) => loss && toast(describeFailure(loss), { tone: 'warning', durationMs: 60_000 }));
  startAutosave();
  keepEditsOnLeaving();
  persistAtFirstEdit();
  takeDroppedFiles();
  documentStore.subscribe(({ flow }, earlier) => {
    if (flow && flow.id !== earlier.flow?.id) setAddress(flow.id, 'replace');
    if (flow && flow.name !== earlier.flow?.name) document.title = `${flow.name} · Tabloom`;
  });

  // Fetched while the database opens, in case this is a first visit. A failure matters only if it is.
  const example = address.has('flow') ? undefined : fetchTemplate('currency').catch(() => undefined);
  // This fails only where localStorage is blocked, and then no tab has left edits there.
  if (await openDatabase()) await recoverEdits().catch(() => undefined);
  await openFirst(address.get('flow'), example).catch(async (error: unknown) => {
    reportError(error);
    await createFlow({}, { entry: 'replace' });
  });
  openLink(address);
  flows.watch(({ ids }) => attempt(() => leaveIfDeleted(ids)));
  addEventListener('hashchange', () => attempt(followAddress));
}

async function openFirst(id: string | null, example?: Promise<FlowFile | undefined>): Promise<void> {
  if (id && (await openFlow(id, 'replace'))) return;
  if ((await flows.ids()).length === 0) hintedFlow.setState(await addTemplate('currency', await example), true);
  await openLatest();
}

async function followAddress(): Promise<void> {
  const address = new URLSearchParams(location.hash.slice(1));
  const id = address.get('flow');
  if (!id || !(await openFlow(id, 'replace'))) setAddress(currentFlow().id, 'replace');
  openLink(address);
}

/** Unsaved edits outweigh a deletion in another tab: saving them brings the flow back. */
async function leaveIfDeleted(changed: string[]): Promise<void> {
  const { id, name } = currentFlow();
  // A record that cannot be read is not known to be deleted.
  if (!changed.includes(id) || (await flows.get(id).catch(() => true))) return;
  if (currentFlow().id !== id || unsavedFlows.has(id)) return;
  await openLatest();
  toast(t('deleted', { name }), { tone: 'warning', durationMs: 60_000 });
}

function openLink(address: URLSearchParams): void {
  const packed = address.get('share');
  if (packed !== null) attempt(async () => (await import('./transfer/import.ts')).importLink(packed));
}

/** A file that nothing else on the page has claimed is imported. */
function takeDroppedFiles(): void {
  const take = (event: DragEvent): void => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    const files = [...event.dataTransfer.files];
    if (event.type === 'drop') attempt(() => importFiles(files));
  };
  addEventListener('dragover', take);
  addEventListener('drop', take);
}
