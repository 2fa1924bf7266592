import { runRow, type RowOptions } from '../../adapters/recording/row.ts';
import type { RunResult } from '../../core/engine/run.ts';
import { Program } from '../../core/flow/program.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { pageHost } from '../settings/page-host.ts';
import { confirmTrust } from '../trust/confirm-trust.ts';
import { pageGuard } from './execute.ts';

export type RunRow = (options: RowOptions) => Promise<RunResult>;

/** Gives a way to run a batch's rows, which stay out of history. Undefined if the user backed out. */
export async function prepareRows(file: FlowFile, stop?: () => void): Promise<RunRow | undefined> {
  const program = new Program(file, kinds);
  program.assertRunnable();
  if (!(await confirmTrust(program))) return undefined;
  const host = await pageHost(file, stop);
  return (options) => runRow(program, host, pageGuard, options);
}
