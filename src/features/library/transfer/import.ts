import { carriedSecrets } from '../../../adapters/flow-file/carried-secrets.ts';
import { readFlowFile, type ReadFile } from '../../../adapters/flow-file/read.ts';
import { FlowError, toFailure } from '../../../core/failure.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { isObject } from '../../../core/json.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { isBackup } from '../../../storage/backup.ts';
import { findRecord } from '../../../storage/flows.ts';
import { read } from '../../../storage/transaction.ts';
import { choose } from '../../../ui/prompts.tsx';
import { toast } from '../../../ui/toast.tsx';
import { withPositions } from '../../canvas/layout.ts';
import { openOverlay } from '../../editor/overlays.tsx';
import { reportError } from '../../editor/report.ts';
import { importBases } from '../../knowledge/transfer.ts';
import { editConfigs } from '../../settings/edit-configs.ts';
import { mapConnections } from '../../settings/map-connections.ts';
import { storeFoundSecret } from '../../settings/store-found-secret.ts';
import { sweepSecrets } from '../../trust/sweep-secrets.ts';
import { saveNow } from '../autosave.ts';
import { openFlow } from '../navigation.ts';
import { addFile } from './add-file.ts';
import { errors } from './errors.ts';
import { hasDraft } from './incoming.ts';
import { unpackLink } from './link.ts';
import { t } from './messages.ts';
import { NotesDialog } from './notes-dialog.tsx';

/** One after another: a file that is refused does not stop the rest. */
export async function importFiles(files: File[]): Promise<void> {
  for (const file of files) {
    try {
      if (await isBackup(file)) await (await import('../backup/restore-from-file.tsx')).restoreFromFile(file);
      else await importRead(await readFlowFile(file));
    } catch (error) {
      reportError(new FlowError(errors.notImported({ name: file.name, cause: toFailure(error) })));
    }
  }
}

export async function importLink(packed: string): Promise<void> {
  await importRead(await unpackLink(packed));
}

/** Every question comes before the first write, so that backing out changes nothing. */
async function importRead({ file: original, notes }: ReadFile): Promise<void> {
  await saveNow();
  const mapped = await mapConnections(original);
  if (!mapped) return;
  const [first, ...rest] = mapped.flows;
  const main = await withPositions(first);
  const hasVersions = mapped.flows.some(({ id, published }) => published && id === main.id);
  const choice = hasVersions ? 'both' : await askOnClash(main);
  if (!choice) return;

  const withBases = await importBases({ ...mapped, flows: [main, ...rest] });
  const file = await sweepSecrets(await keepCarriedSecrets(original, withBases));
  const { id, known, copies } = await addFile(file, { untrusted: true, replace: choice === 'replace' });
  await openFlow(id);
  const { name } = (await findRecord(id))!;
  const lines = [...notes.map(describeFailure), ...copies.map((copy) => t('copied', { name: copy }))];
  if (lines.length > 0) await openOverlay(async () => NotesDialog, { name, notes: lines });
  else toast(t(known ? 'known' : 'imported', { name }), { tone: 'success' });
}

async function askOnClash(draft: Flow): Promise<'replace' | 'both' | undefined> {
  const local = await findRecord(draft.id);
  if (!local || local.trashedAt || (await read(['drafts'], (transaction) => hasDraft(transaction, draft))))
    return 'both';
  return choose({
    title: t('clashTitle', { name: local.name }),
    message: t('clash'),
    choices: [
      { value: 'replace', label: t('replace') },
      { value: 'both', label: t('keepBoth'), variant: 'primary' },
    ],
  });
}

/** Another product's file may hold tokens. Each is stored under a free name, which the flow then uses. */
async function keepCarriedSecrets(original: FlowFile, file: FlowFile): Promise<FlowFile> {
  const names = new Map<unknown, string>();
  for (const secret of carriedSecrets.get(original) ?? [])
    names.set(secret.credential.name, (await storeFoundSecret({ ...secret, config: {} })).name);
  return editConfigs(file, (config) => {
    const { credential } = config;
    const name = isObject(credential) && names.get(credential.name);
    return name ? { ...config, credential: { ...credential, name } } : config;
  });
}
