import { checkFileSize } from '../../../adapters/flow-file/read.ts';
import { serializeFile } from '../../../core/flow/restore.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { download } from '../../../ui/download.ts';
import { currentProgram } from '../../editor/analysis.ts';
import { bundleFlow } from '../../editor/bundle.ts';
import { exportBases } from '../../knowledge/transfer.ts';
import { reviewFile } from '../../secrets/review-file.ts';
import { saveName } from './save-name.ts';

/** The flow with its subflows. When storage is gone, those that the editor had loaded stand in. */
export function bundleForExport(flow: Flow): Promise<FlowFile> {
  return bundleFlow(flow).catch(() => {
    const { file } = currentProgram();
    return { ...file, flows: [flow, ...(file.flows[0].id === flow.id ? file.flows.slice(1) : [])] };
  });
}

export function fileNameOf({ name }: Flow): string {
  return `${saveName(name)}.tabloom.json`;
}

/** False if the user backed out. */
export async function downloadFile(file: FlowFile, withKnowledge: boolean): Promise<boolean> {
  const knowledge = withKnowledge ? await exportBases(file) : undefined;
  const reviewed = await reviewFile({ ...file, knowledge }, 'export');
  if (!reviewed) return false;
  const text = serializeFile(reviewed);
  // Knowledge can be left out, so it must not make a file that nothing will open.
  if (knowledge) checkFileSize(new Blob([text]).size);
  download(fileNameOf(file.flows[0]), text, 'application/json');
  return true;
}
