import { unpackLink } from '../../../adapters/flow-file/link.ts';
import { readFlowFile, type ReadFile } from '../../../adapters/flow-file/read.ts';
import { carriedSecrets, type NewCredential } from '../../../adapters/secrets/new-credential.ts';
import { FlowError, toFailure } from '../../../core/failure.ts';
import { unpackFiles } from '../../../core/files/carry.ts';
import { listFailures } from '../../../core/flow/restore.ts';
import type { FlowFile } from '../../../core/flow/types.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { isRunFile, parseRunFile } from '../../../runtime/runs/run-file.ts';
import { isBackup } from '../../../storage/backup.ts';
import { pageFiles } from '../../../storage/files.ts';
import { findRecord } from '../../../storage/flows.ts';
import { read } from '../../../storage/transaction.ts';
import { choose } from '../../../ui/overlays/prompts.tsx';
import { toast } from '../../../ui/overlays/toast.tsx';
import { currentFlow } from '../../../workspace/document.ts';
import { importBases } from '../../../workspace/knowledge/transfer.ts';
import { withPositions } from '../../../workspace/layout/layout.ts';
import { addFile } from '../../../workspace/library/add-file.ts';
import { saveNow } from '../../../workspace/library/autosave.ts';
import { openFlow } from '../../../workspace/library/navigation.ts';
import { placeFlows } from '../../../workspace/library/place.ts';
import { flowTables } from '../../../workspace/library/records.ts';
import { uninterrupted } from '../../../workspace/library/save-state.ts';
import { reportError } from '../../../workspace/notices.ts';
import { loadRun } from '../../../workspace/runs/history.ts';
import { importRun } from '../../../workspace/runs/import-run.ts';
import { renameCredentials } from '../../../workspace/settings/credential-uses.ts';
import { storeFoundSecret } from '../../../workspace/settings/save.ts';
import { openOverlay } from '../../editor/index.ts';
import { mapConnections } from '../../settings/index.ts';
import { showInTrace } from '../../trace/index.ts';
import { callersOf } from '../publishing/callers.ts';
import { errors } from './errors.ts';
import { bundleForExport } from './export.ts';
import { gapsOf } from './gaps.ts';
import { t } from './messages.ts';
import { NotesDialog } from './notes-dialog.tsx';

/** One after another: a file that is refused does not stop the rest. */
export async function importFiles(files: File[]): Promise<void> {
  for (const file of files) {
    try {
      if (await isBackup(file)) await (await import('../backup/restore-from-file.tsx')).restoreFromFile(file);
      else if (await isRunFile(file)) await openRunFile(file);
      else await importRead(await readFlowFile(file));
    } catch (error) {
      reportError(new FlowError(errors.notImported({ name: file.name, cause: toFailure(error) })));
    }
  }
}

export async function importLink(packed: string): Promise<void> {
  await importRead(await readFlowFile(await unpackLink(packed)));
}

/**
 * A fork runs the flow that is in the run's file. So that flow is imported like any other, and the run belongs to what
 * it became: were it filed under a trusted flow of the same id, it would run without the trust question.
 */
async function openRunFile(blob: Blob): Promise<void> {
  const { files, ...run } = parseRunFile(await blob.text());
  const flowId = await importRead(
    { file: { ...run.file, files: { ...run.file.files, ...files } }, notes: [] },
    { keepsConnections: true },
  );
  const shown = flowId && (await loadRun(await importRun(run, flowId)));
  if (shown) showInTrace(shown);
}

/** Gives the flow's id in the library. Every question comes before the first write, so that backing out changes nothing. */
async function importRead(
  { file: original, notes }: ReadFile,
  { keepsConnections = false } = {},
): Promise<string | undefined> {
  await saveNow();
  const mapped = keepsConnections ? original : await mapConnections(original);
  if (!mapped) return undefined;
  const [first, ...rest] = mapped.flows;
  const main = await withPositions(first);
  const laidOut: FlowFile = { ...mapped, flows: [main, ...rest] };
  const choice = await askOnClash(laidOut);
  if (!choice) return undefined;
  const carried = carriedSecrets.get(original) ?? [];
  const keepsTokens = carried.length > 0 && (await askAboutTokens(carried));
  if (keepsTokens === undefined) return undefined;

  const { id, known, copies } = await uninterrupted(async () => {
    await unpackFiles(pageFiles, original.files);
    const file = await storeCarried(await importBases(laidOut), keepsTokens ? carried : []);
    return addFile(file, { untrusted: true, replace: choice === 'replace', update: choice === 'update' });
  });
  await openFlow(id);
  const { name } = (await findRecord(id))!;
  const lines = [...notes.map(describeFailure), ...copies.map((copy) => t('copied', { name: copy }))];
  const { subflows, knowledge } = await gapsOf(await bundleForExport(currentFlow()));
  const gaps = [...subflows, ...knowledge];
  if (lines.length > 0) {
    await openOverlay(async () => NotesDialog, { name, notes: [...lines, ...gaps.map(describeFailure)] });
    return id;
  }
  toast(t(known ? 'known' : 'imported', { name }), { tone: 'success' });
  if (gaps.length > 0)
    toast(t('lacks', { name, gaps: describeFailure(listFailures(gaps, 3)) }), { tone: 'warning', durationMs: 20_000 });
  return id;
}

/** Asks only about a file whose first flow is in the library, since that may be an update. */
async function askOnClash(file: FlowFile): Promise<'replace' | 'update' | 'both' | undefined> {
  const [main] = file.flows;
  const { local, groups, copyIds } = await read(flowTables, (transaction) => placeFlows(transaction, file));
  const own = local.get(main.id);
  const differing = groups.filter(({ id }) => local.has(id) && copyIds.has(id));
  if (!own || own.trashedAt || differing.length === 0) return 'both';

  const subflows = differing.filter(({ published }) => published.length > 0).map(({ id }) => id);
  const callers = subflows.flatMap((id) => callersOf(id, [...local.values()], true));
  const others = callers.map(({ id }) => id).filter((id) => !groups.some((group) => group.id === id));
  const names = (ids: string[]): string => [...new Set(ids)].map((id) => local.get(id)!.name).join(', ');
  const canReplace = copyIds.has(main.id) && !subflows.includes(main.id);
  const message = [
    canReplace && t('clash'),
    subflows.length > 0 && t('subflowsDiffer', { names: names(subflows) }),
    others.length > 0 && t('alsoCall', { names: names(others) }),
  ];
  return choose<'replace' | 'update' | 'both'>({
    title: t('clashTitle', { name: own.name }),
    message: message.filter(Boolean).join('\n\n'),
    choices: [
      ...(canReplace ? [{ value: 'replace' as const, label: t('replace') }] : []),
      ...(subflows.length > 0 ? [{ value: 'update' as const, label: t('update') }] : []),
      { value: 'both', label: t('keepBoth'), variant: 'primary' },
    ],
  });
}

function askAboutTokens(carried: NewCredential[]): Promise<boolean | undefined> {
  const origins = new Set(carried.map(({ origin, credential }) => origin ?? credential.name));
  return choose({
    title: t('tokensTitle'),
    message: t('tokens', { origins: [...origins].join(', ') }),
    choices: [
      { value: false, label: t('leaveTokens') },
      { value: true, label: t('keepTokens'), variant: 'primary' },
    ],
  });
}

/** Another product's file may hold tokens. Each that is stored gets a free name, which the flow then uses. */
async function storeCarried(file: FlowFile, carried: NewCredential[]): Promise<FlowFile> {
  const names = new Map<string, string>();
  for (const secret of carried) names.set(secret.credential.name, (await storeFoundSecret(secret)).name);
  return renameCredentials(file, names);
}
