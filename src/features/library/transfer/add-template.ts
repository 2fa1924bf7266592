import type { TemplateId } from '../../../adapters/templates/catalogue.ts';
import { loadTemplate } from '../../../adapters/templates/load-template.ts';
import { restoreFile } from '../../../core/flow/restore.ts';
import type { FlowFile } from '../../../core/flow/types.ts';
import { newId } from '../../../core/new-id.ts';
import { currentLanguage } from '../../../i18n/messages.ts';
import { listRecords } from '../../../storage/flows.ts';
import { withPositions } from '../../../workspace/layout/layout.ts';
import { addFile } from '../../../workspace/library/add-file.ts';
import { flowNamer } from '../../../workspace/library/records.ts';

export async function fetchTemplate(id: TemplateId): Promise<FlowFile> {
  const file = restoreFile(await loadTemplate(id, currentLanguage(), new URL(document.baseURI)));
  return { ...file, flows: (await Promise.all(file.flows.map(withPositions))) as FlowFile['flows'] };
}

/** Adds a new flow from a template, with its subflows published, and gives its id. */
export async function addTemplate(id: TemplateId, fetched?: FlowFile): Promise<string> {
  let file = fetched ?? (await fetchTemplate(id));
  if (file.knowledge) file = await (await import('../../../workspace/knowledge/transfer.ts')).importBases(file);
  const [main, ...subflows] = file.flows;
  const freeName = flowNamer(await listRecords());
  const fresh = { ...main, id: newId(), name: freeName(main.name) };
  return (await addFile({ ...file, flows: [fresh, ...subflows] })).id;
}
