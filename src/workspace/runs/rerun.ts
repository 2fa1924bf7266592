import { tryTool } from '../../core/engine/try-tool.ts';
import { Program } from '../../core/flow/program.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
import type { Start } from '../../runtime/recording/entry.ts';
import { bySpan, type Part } from '../../runtime/recording/reuse-plan.ts';
import { forkedFile, requestFork, type AgentSettings, type ForkPoint } from '../../runtime/runs/fork.ts';
import { requestPart, requestReplay } from '../../runtime/runs/rerun.ts';
import { currentProgram, planNodeOf } from '../analysis.ts';
import { currentFlow } from '../document.ts';
import { notify } from '../notices.ts';
import { showDrawer } from '../view.ts';
import { compile, execute, modelsInUse, type Execution } from './execute.ts';
import { latestRun, runHistory } from './history.ts';
import { gatherInputs, isReady, showTrace, stillDeclared } from './launch.ts';
import { t } from './messages.ts';
import { readPins } from './pins.ts';
import type { PageRun } from './store.ts';

/** Runs part of the open flow on what an earlier run recorded: the given one, else the latest. */
export async function runPart(part: Part, given?: PageRun): Promise<void> {
  if (!isReady()) return;
  const target = 'nodeId' in part ? planNodeOf(part.nodeId) : undefined;
  if (target && !target.active) return void notify(t('neverRuns', { node: target.node.name }));
  const { id } = currentFlow();
  const [program, base, pins] = await Promise.all([compile(), given ?? latestRun(id), readPins(id)]);
  const start = await startLike(base);
  if (!start) return;
  const request = await requestPart(runHistory, program.main, part, { base, start, pins, models: await modelsInUse() });
  await executeAgain(base, program, { ...request, onStart: target ? undefined : showTrace });
}

/** Runs the open flow on a run's recording, with nothing going out. */
export async function replayRun(base: PageRun): Promise<void> {
  if (!isReady()) return;
  const [program, pins] = await Promise.all([compile(), readPins(base.file.flows[0].id)]);
  await executeAgain(base, program, { ...requestReplay(program.file, base, pins), onStart: showTrace });
}

/** Runs the flow as it was, with the agent's settings changed. `results` are tools' outputs, by span. */
export async function runFork(
  base: PageRun,
  point: ForkPoint,
  settings: AgentSettings,
  results: ReadonlyMap<string, Json>,
): Promise<void> {
  const program = new Program(forkedFile(base.file, point, settings), kinds);
  const request = await requestFork(runHistory, base, point, results, await readPins(program.main.flow.id));
  await executeAgain(base, program, { ...request, onStart: showTrace });
}

/** Calls one tool as a model would. The run's output is `{ result }`: the text that the model would get. */
export async function runTool(nodeId: string, args: JsonObject): Promise<PageRun | undefined> {
  const { id } = currentFlow();
  const [program, base, pins] = await Promise.all([compile(), latestRun(id), readPins(id)]);
  const outputs = [...(base?.trace.nodes ?? [])].flatMap(([node, { ending }]): [string, Json][] =>
    ending?.status === 'succeeded' ? [[node, ending.output ?? null]] : [],
  );
  const { inputs, startIsRedacted } = base?.recording.start ?? {};
  return execute(program, {
    way: 'tool',
    start: { inputs: stillDeclared(inputs), startIsRedacted },
    known: bySpan([...outputs, ...pins]),
    instead: (_program, options) => tryTool(program, nodeId, args, options),
  });
}

/** If the earlier run was a turn, the new one happens in that turn's conversation. */
async function executeAgain(base: PageRun | undefined, program: Program, execution: Execution): Promise<void> {
  if (base?.recording.start.conversation)
    await (await import('../chat/rerun-turn.ts')).rerunTurn(base, program, execution);
  else await execute(program, execution);
}

async function startLike(base: PageRun | undefined): Promise<Start | undefined> {
  const start = base?.recording.start;
  if (currentProgram().main.startedBy === 'chat' && start?.message === undefined) {
    showDrawer('chat');
    notify(t('chatFirst'));
    return undefined;
  }
  const inputs = start ? stillDeclared(start.inputs) : await gatherInputs(false);
  return inputs && { ...start, inputs };
}
