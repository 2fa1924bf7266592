import { activeNodes } from '../adapters/host/needs.ts';
import { approvalName } from '../core/engine/node-run.ts';
import type { Program } from '../core/flow/program.ts';
import type { Flags } from './options.ts';

/**
 * As in an evaluation, `--approve` takes a tool's name or a step's id, and a name that no call could have is refused.
 * An approval is asked for by name, so this gives the flags with each id turned into that name.
 */
export async function withApprovalNames(program: Program, flags: Flags): Promise<Flags> {
  if (!flags.approve) return flags;
  const { assertNamed } = await import('../runtime/evaluation/playback.ts');
  const nodes = activeNodes(program).flatMap(({ node }) => (node.tool ? node : []));
  const others = flags.approve.filter((name) => !nodes.some((node) => approvalName(node) === name));
  assertNamed(others, [{ program }]);
  return { ...flags, approve: [...flags.approve, ...nodes.filter(({ id }) => others.includes(id)).map(approvalName)] };
}
