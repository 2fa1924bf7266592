import { tryTool } from '../../core/engine/try-tool.ts';
import { Program } from '../../core/flow/program.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { kinds } from '../../nodes/kinds.ts';
import type { Start } from '../../runtime/recording/entry.ts';
import { bySpan, continuesRun, type Part } from '../../runtime/recording/reuse-plan.ts';
import { forkedFile, keepingForks, requestFork, type AgentSettings, type ForkPoint } from '../../runtime/runs/fork.ts';
import { requestPart, requestReplay } from '../../runtime/runs/rerun.ts';
import { currentProgram, planNodeOf } from '../analysis.ts';
import { editorUser } from '../chat/message-fields.ts';
import { currentFlow } from '../document.ts';
import { notify } from '../notices.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { showDrawer, viewStore } from '../view.ts';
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
  const [open, base, pins] = await Promise.all([compile(), given ?? latestRun(id), readPins(id)]);
  const program = continuesRun(part) ? asForked(open, base) : open;
  const start = await startLike(base);
  if (!start) return;
  const request = await requestPart(runHistory, program.main, part, { base, start, pins, models: await modelsInUse() });
  // The cards show a run up to a node well enough, unless the chat has the user's eye.
  const staysOnCanvas = part.kind === 'upTo' && viewStore.getState().drawer !== 'chat';
  await executeAgain(base, program, { ...request, onStart: staysOnCanvas ? undefined : showTrace });
}

/** Runs the open flow on a run's recording, with nothing going out. */
export async function replayRun(base: PageRun): Promise<void> {
  if (!isReady()) return;
  await executeAgain(base, asForked(await compile(), base), { ...requestReplay(base), onStart: showTrace });
}

function asForked(program: Program, base: PageRun | undefined): Program {
  const file = keepingForks(program.file, base);
  return file === program.file ? program : new Program(file, kinds);
}

/** Runs the flow as it was, with the agent's settings changed. `results` are what it reads from tools, by span. */
export async function runFork(
  base: PageRun,
  point: ForkPoint,
  settings: AgentSettings,
  results: ReadonlyMap<string, Json>,
): Promise<void> {
  const program = new Program(forkedFile(base.file, point, settings), kinds);
  const request = await requestFork(
    runHistory,
    base,
    point,
    { settings, results },
    await readPins(program.main.flow.id),
  );
  await executeAgain(base, program, { ...request, onStart: showTrace });
}

/** Calls one tool as a model would. The run's output is `{ result }`: the text that the model would get. */
export async function runTool(nodeId: string, args: JsonObject): Promise<PageRun | undefined> {
  const { id } = currentFlow();
  const [program, base, pins] = await Promise.all([compile(), latestRun(id), readPins(id)]);
  const outputs = [...(base?.trace.nodes ?? [])].flatMap(([node, { ending }]): [string, Json][] =>
    ending?.status === 'succeeded' ? [[node, ending.output ?? null]] : [],
  );
  const { inputs, region, startIsRedacted, conversation: earlier } = base?.recording.start ?? {};
  const conversation = earlier ?? { id: '', userId: editorUser(program.main), turns: [] };
  return execute(program, {
    way: 'tool',
    start: { inputs: stillDeclared(inputs), region, startIsRedacted, conversation },
    // A secret that was typed into the flow is a mark in the outputs that history holds.
    lostSecret: base && (base.recording.lostSecret || countMarks(cleanRecord(base.file)) > countMarks(base.file)),
    known: bySpan([...outputs, ...pins]),
    instead: (_program, options) => tryTool(program, nodeId, args, options),
  });
}

/** If the earlier run was a turn, the new one happens in that turn's conversation. */
async function executeAgain(base: PageRun | undefined, program: Program, execution: Execution): Promise<void> {
  const { conversation, isCase } = base?.recording.start ?? {};
  if (isCase && execution.way !== 'replay') notify(t('fromCase'));
  if (base && conversation && !isCase)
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
