import { Execution } from './execution.ts';
import { Machine } from './machine.ts';
import type { Engine, FromWorker, Job, ToWorker } from './protocol.ts';

/** WebAssembly memory never shrinks, so a machine that grew past this is replaced. */
const keptBytes = 64 * 1024 * 1024;
const unusedMs = 30_000;

/** The worker's side of the sandbox. Returns the handler for its messages. */
export function serve(post: (message: FromWorker) => void): (message: ToWorker) => void {
  let engine: Engine;
  let machine: Machine;
  let unused: ReturnType<typeof setTimeout>;

  async function start(given: Engine): Promise<void> {
    engine = given;
    machine = await Machine.create(engine);
    post({ type: 'ready' });
  }

  async function run(job: Job): Promise<void> {
    const execution = new Execution(machine, job, post);
    const outcome = await execution.run();
    const mustReplace = execution.unwound || machine.memory.buffer.byteLength > keptBytes;
    // Replaced before the reply, so that the next job's time limit does not pay for it.
    if (mustReplace) machine = await Machine.create(engine);
    post(outcome);
    machine.reset();
  }

  return (message) => {
    clearTimeout(unused);
    ('engine' in message ? start(message.engine) : run(message)).then(
      () => (unused = setTimeout(post, unusedMs, { type: 'unused' })),
      (error: unknown) => post({ type: 'crashed', reason: String(error) }),
    );
  };
}
