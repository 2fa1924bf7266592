import { Trace } from '../../core/engine/trace.ts';
import { tryTool } from '../../core/engine/try-tool.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { flowText } from '../../features/runs/comparison.ts';
import { t } from '../../features/runs/debugger-messages.ts';
import { gatherInputs, isReady, stillDeclared } from '../../features/runs/launch.ts';
import { replaying } from '../../runtime/recording/replay.ts';
import { bySpan, planPart, type Part } from '../../runtime/recording/reuse-plan.ts';
import { currentProgram, planNodeOf } from '../analysis.ts';
import { currentFlow } from '../document.ts';
import { notify } from '../notices.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { showDrawer } from '../view.ts';
import { executeAgain, stillPinned } from './again.ts';
import { compile, execute, guarded, modelsInUse } from './execute.ts';
import { familyOf, inherit } from './family.ts';
import { latestRun } from './history.ts';
import { readPins } from './pins.ts';
import type { PageRun, Recording } from './store.ts';

/** Runs part of the open flow on what an earlier run recorded: the given one, else the latest. */
export async function runPart(part: Part, given?: PageRun): Promise<void> {
  if (!isReady()) return;
  const target = 'nodeId' in part ? planNodeOf(part.nodeId) : undefined;
  if (target && !target.active) return void notify(t('neverRuns', { node: target.node.name }));
  const [program, base, pins] = await Promise.all([
    compile(),
    given ?? latestRun(currentFlow().id),
    readPins(currentFlow().id),
  ]);
  const start = await startLike(base);
  if (!start) return;
  const inheritance = await inherit(base ? [base] : []);
  // A run is often resumed on another model because the first one failed, and then keeps what that one had done.
  const keepsAnswers = part.kind === 'resume' || base?.recording.models === (await modelsInUse());
  const earlier = inheritance.earlier.filter(({ effect }) => keepsAnswers || effect !== 'model');
  await executeAgain(base, program, {
    way: part.kind,
    start,
    ...guarded({ ...inheritance, earlier }, planPart(program.main, part, base?.trace ?? new Trace(), pins)),
    onStart: () => target || showDrawer('trace'),
  });
}

async function startLike(base: PageRun | undefined): Promise<Recording['start'] | undefined> {
  const start = base?.recording.start;
  if (currentProgram().main.startedBy === 'chat' && start?.message === undefined) {
    showDrawer('chat');
    notify(t('chatFirst'));
    return undefined;
  }
  const inputs = start ? stillDeclared(start.inputs) : await gatherInputs(false);
  return inputs && { ...start, inputs };
}

/** Runs the open flow on a run's recording, with nothing going out. */
export async function replayRun(base: PageRun): Promise<void> {
  if (!isReady()) return;
  const { start, known = [], only, entries, carried, incomplete, models } = base.recording;
  const program = await compile();
  // A partial run took steps' outputs on trust. Once the flow is edited, their requests have to be compared too.
  const given =
    flowText(program.file) === flowText(base.file)
      ? known
      : [
          ...(await stillPinned(base)),
          ...known.filter(([span]) => base.trace.spans.get(span)?.subject.role === 'tool'),
        ];
  await executeAgain(base, program, {
    way: 'replay',
    start,
    known: new Map(given),
    only: only && new Set(only),
    basedOn: base.id,
    family: familyOf(base),
    models,
    incomplete,
    source: (host) => replaying([...entries, ...carried], host, cleanRecord),
    onStart: () => showDrawer('trace'),
  });
}

export async function tryOneTool(nodeId: string, args: JsonObject): Promise<PageRun | undefined> {
  const [program, base, pins] = await Promise.all([compile(), latestRun(currentFlow().id), readPins(currentFlow().id)]);
  const outputs = [...(base?.trace.nodes ?? [])].flatMap(([id, { ending }]): [string, Json][] =>
    ending?.status === 'succeeded' ? [[id, ending.output ?? null]] : [],
  );
  return execute(program, {
    way: 'tool',
    start: {
      inputs: stillDeclared(base?.recording.start.inputs),
      startIsRedacted: base?.recording.start.startIsRedacted,
    },
    known: bySpan([...outputs, ...pins]),
    instead: (options) => tryTool(program, nodeId, args, options),
  });
}
