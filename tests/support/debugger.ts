import type { Host } from '../../src/core/engine/host.ts';
import { Trace } from '../../src/core/engine/trace.ts';
import { Program } from '../../src/core/flow/program.ts';
import { loadFlow } from '../../src/index.ts';
import { kinds } from '../../src/nodes/kinds.ts';
import type { Start } from '../../src/runtime/recording/entry.ts';
import type { GuardOptions } from '../../src/runtime/recording/guard.ts';
import { continuesRun, type Part } from '../../src/runtime/recording/reuse-plan.ts';
import type { RunStore } from '../../src/runtime/runs/family.ts';
import { forkedFile, forkPointAt, keepingForks, requestFork } from '../../src/runtime/runs/fork.ts';
import { prepareRun, type RunRequest } from '../../src/runtime/runs/request.ts';
import { requestPart, requestReplay } from '../../src/runtime/runs/rerun.ts';
import { runState, type RunData } from '../../src/runtime/runs/run-data.ts';
import { parseRun, serializeRun } from '../../src/runtime/runs/stored-run.ts';
import { fileOf } from './flows.ts';

/** The debugger without a page. `flows` is what is open, and may be edited. `secret` is removed from stored runs. */
export function debuggerFor(
  flows: object[],
  host: Host,
  ask: GuardOptions['ask'] = async () => undefined,
  secret?: string,
) {
  const runs = new Map<string, RunData>();
  const store: RunStore = { list: async () => [...runs.values()].map(runState), load: async (id) => runs.get(id) };
  const clean = (value: any) =>
    secret && value !== undefined ? JSON.parse(JSON.stringify(value).replaceAll(secret, '[redacted]')) : value;
  const open = (base?: RunData) => new Program(keepingForks(loadFlow(fileOf(...flows)).file, base), kinds);

  let running: AbortController | undefined;

  async function execute(program: Program, request: RunRequest): Promise<RunData> {
    const { recording, start } = prepareRun(program, request, { host, ask, clean });
    const trace = new Trace();
    const result = await start({
      signal: (running = new AbortController()).signal,
      onEvent: (event) => trace.add(event),
    });
    const run = { id: String(runs.size), file: program.file, trace, recording, result, interrupted: false };
    runs.set(run.id, run);
    return run;
  }

  return {
    store,
    stop: () => running?.abort(),
    execute: (request: RunRequest) => execute(open(), request),
    run: (start: Start = {}) => execute(open(), { way: 'run', start }),
    replay: (base: RunData) => execute(open(base), requestReplay(base)),
    async part(part: Part, base?: RunData, { start = base?.recording.start ?? {}, pins = new Map() } = {}) {
      const program = open(continuesRun(part) ? base : undefined);
      return execute(program, await requestPart(store, program.main, part, { base, start, pins }));
    },
    /** Forks at a span. With a `result`, that is a tool call. */
    async fork(base: RunData, span: string, { result, ...settings }: { result?: any; systemPrompt?: string }) {
      const point = forkPointAt(base, base.trace.spans.get(span)!)!;
      const results = new Map(result === undefined ? [] : [[span, result]]);
      const program = new Program(forkedFile(base.file, point, settings), kinds);
      return execute(program, await requestFork(store, base, point, { settings, results }, new Map()));
    },
    /** The run as history gives it back. */
    async reload(run: RunData) {
      const stored = parseRun(run.id, (await serializeRun(run, new Program(run.file, kinds).main, clean)).text);
      runs.set(run.id, stored);
      return stored;
    },
  };
}
