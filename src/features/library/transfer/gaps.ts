import type { Failure } from '../../../core/failure.ts';
import { Program } from '../../../core/flow/program.ts';
import type { FlowFile } from '../../../core/flow/types.ts';
import { kinds } from '../../../nodes/kinds.ts';
import { missingFindings, readHoldings } from '../../../workspace/outer-check.ts';

const codes = {
  subflows: ['subflow.notFound', 'missing.unpublished', 'missing.trashed'],
  knowledge: ['missing.noBase'],
};

/** The subflows that a bundled flow calls and lacks, and the knowledge that this browser lacks for it. */
export async function gapsOf(file: FlowFile): Promise<Record<keyof typeof codes, Failure[]>> {
  // An export must work when storage is gone.
  const holdings = await readHoldings().catch(() => undefined);
  const program = new Program(file, kinds, holdings && ((planNode) => missingFindings(planNode, holdings)));
  const failures = program.describeProblems().map(({ failure }) => failure);
  const among = (wanted: string[]): Failure[] =>
    failures.filter(({ values: { problem } }) => typeof problem === 'object' && wanted.includes(problem.code));
  return { subflows: among(codes.subflows), knowledge: among(codes.knowledge) };
}
