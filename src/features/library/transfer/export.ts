import { exportText } from '../../../adapters/flow-file/write.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { currentProgram } from '../../../workspace/analysis.ts';
import { bundleFlow } from '../../../workspace/bundle.ts';
import { download, saveName } from '../../../workspace/download.ts';
import { exportBases } from '../../../workspace/knowledge/transfer.ts';
import { reviewFile } from '../../secrets/index.ts';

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
  download(fileNameOf(file.flows[0]), exportText(reviewed), 'application/json');
  return true;
}
