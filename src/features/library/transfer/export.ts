import { exportText } from '../../../adapters/flow-file/write.ts';
import { packFiles } from '../../../core/files/carry.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { pageFiles } from '../../../storage/files.ts';
import { currentProgram } from '../../../workspace/analysis.ts';
import { bundleFlow } from '../../../workspace/bundle.ts';
import { download, saveName } from '../../../workspace/download.ts';
import { exportBases } from '../../../workspace/knowledge/transfer.ts';
import { reportError } from '../../../workspace/notices.ts';
import { reviewFile } from '../../secrets/index.ts';

/** The flow with its subflows. When storage is gone, those that the editor had loaded stand in. */
export function bundleForExport(flow: Flow): Promise<FlowFile> {
  return bundleFlow(flow).catch(() => {
    const { file } = currentProgram();
    return { ...file, flows: [flow, ...(file.flows[0].id === flow.id ? file.flows.slice(1) : [])] };
  });
}

/** With the content of the files that its saved tests and defaults refer to. */
export async function withFiles(file: FlowFile): Promise<FlowFile> {
  // When storage is gone, the flow is still worth saving.
  const files = await packFiles(pageFiles, file.flows).catch((error: unknown) => (reportError(error), {}));
  return Object.keys(files).length > 0 ? { ...file, files } : file;
}

export type Format = 'json' | 'yaml';

export function fileNameOf({ name }: Flow, format: Format = 'json'): string {
  return `${saveName(name)}.tabloom.${format}`;
}

/** False if the user backed out. */
export async function downloadFile(file: FlowFile, withKnowledge: boolean, format: Format = 'json'): Promise<boolean> {
  const knowledge = withKnowledge ? await exportBases(file) : undefined;
  const reviewed = await reviewFile({ ...file, knowledge }, 'export');
  if (!reviewed) return false;
  const whole = await withFiles(reviewed);
  const schema = new URL('tabloom.schema.json', document.baseURI).href;
  const text =
    format === 'json'
      ? exportText(whole)
      : (await import('../../../adapters/flow-file/yaml/flow.ts')).writeFlowYaml(whole, schema);
  download(fileNameOf(file.flows[0], format), text, `application/${format}`);
  return true;
}
