import type { EffectContext, Host } from '../../core/engine/host.ts';
import { runProgram } from '../../core/engine/run.ts';
import { waitingId } from '../../core/engine/waiting.ts';
import { prepareRun } from '../../runtime/runs/request.ts';
import { requestAnswers } from '../../runtime/runs/rerun.ts';
import type { WaitingRecord } from '../../storage/waiting.ts';
import { pageGuard } from '../runs/execute.ts';
import { readKept } from './answer.ts';
import { waitingHost } from './keep.ts';

const never = (): Promise<never> => new Promise(() => undefined);

/**
 * What a waiting call would send with other arguments. Only its node can tell, so the run is played back as far as
 * that node and held there until the signal aborts. Nothing goes out, and nothing is stored.
 */
export async function openPreview(
  record: WaitingRecord,
  id: string,
  signal: AbortSignal,
): Promise<EffectContext['preview']> {
  const kept = await readKept(record);
  if (!kept) return never();
  const { program, checkpoint } = kept;
  const { now, sleep, code, moment, ...effects } = await waitingHost(program.file);
  const local = { code, moment };
  const silent = Object.fromEntries(Object.keys(effects).map((effect) => [effect, never]));
  const host = { ...silent, ...local, now, sleep } as Host;
  const { start } = prepareRun(program, requestAnswers(program, checkpoint, {}), { ...pageGuard(), host, ask: never });
  return new Promise((onHeld, onFailed) => {
    let isHeld = false;
    const holding = (played: Host): Host => ({
      ...played,
      // Once it is held, these work out the edit, which the recording knows nothing of.
      code: (request, context) => (isHeld ? local : played).code(request, context),
      moment: (request, context) => (isHeld ? local : played).moment(request, context),
      approve(request, context) {
        if (waitingId('approve', context.span) !== id) return played.approve(request, context);
        isHeld = true;
        onHeld(context.preview);
        return never();
      },
    });
    start({ signal }, (_program, options) => runProgram(program, { ...options, host: holding(options.host) })).then(
      () => onHeld(undefined),
      onFailed,
    );
  });
}
