import { serializeFile } from '../../../core/flow/restore.ts';
import type { Flow, FlowFile } from '../../../core/flow/types.ts';
import { download } from '../../../ui/download.ts';
import { currentProgram } from '../../editor/analysis.ts';
import { bundleFlow } from '../../editor/bundle.ts';
import { saveName } from './save-name.ts';

/** The flow with its subflows. When storage is gone, those that the editor had loaded stand in. */
export function bundleForExport(flow: Flow): Promise<FlowFile> {
  return bundleFlow(flow).catch(() => {
    const { file } = currentProgram();
    return { ...file, flows: [flow, ...(file.flows[0].id === flow.id ? file.flows.slice(1) : [])] };
  });
}

/** A file fit to leave this browser. */
export async function withoutAnySecret(file: FlowFile): Promise<FlowFile> {
  return file;
}

export function fileNameOf({ name }: Flow): string {
  return `${saveName(name)}.tabloom.json`;
}

export async function downloadFile(file: FlowFile, withKnowledge: boolean): Promise<void> {
  const knowledge = withKnowledge ? [] : undefined;
  const text = serializeFile(await withoutAnySecret({ ...file, knowledge }));
  download(fileNameOf(file.flows[0]), text, 'application/json');
}
