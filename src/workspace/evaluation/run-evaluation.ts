import { activeNodes } from '../../adapters/host/needs.ts';
import { addUp } from '../../adapters/models/prices.ts';
import { FlowError } from '../../core/failure.ts';
import { Program } from '../../core/flow/program.ts';
import { resourcesOf } from '../../core/flow/resources.ts';
import { restoreFile } from '../../core/flow/restore.ts';
import { newId } from '../../core/new-id.ts';
import { kinds } from '../../nodes/kinds.ts';
import { digestOf, type Answer, type AnswerStore } from '../../runtime/evaluation/answers.ts';
import { Evaluator, type EvaluationJob, type Variant } from '../../runtime/evaluation/evaluate.ts';
import { tableOf } from '../../runtime/evaluation/format.ts';
import type { Cell } from '../../runtime/evaluation/results.ts';
import { withChanges } from '../../runtime/evaluation/variants.ts';
import {
  answers,
  deleteEvaluation,
  evaluations,
  putEvaluation,
  type AnswerRecord,
  type EvaluationRecord,
  type Setup,
  type VariantSpec,
} from '../../storage/evaluations.ts';
import { bases, baseFiles } from '../../storage/knowledge.ts';
import { loadVersion } from '../../storage/versions.ts';
import { whileRunning, withBatchLock } from '../batch/locks.ts';
import { currentFlow } from '../document.ts';
import { confirmTrust, pageHost } from '../host.ts';
import { compile } from '../runs/execute.ts';
import { chooseConnection } from '../settings/connection.ts';
import { currentPricer } from '../settings/pricer.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { evaluationOf } from './cases.ts';
import { errors } from './errors.ts';
import { loadEvaluation, openAnswer, type KeptEvaluation, type Source } from './kept-evaluation.ts';
import { pruneEvaluations } from './prune.ts';
import { nameOf, openEvaluation } from './setup.ts';

async function programOf(spec: VariantSpec, draft: Program): Promise<Program> {
  if (spec.type === 'draft') return draft;
  if (spec.type === 'prompt')
    return withChanges(draft, { nodes: { [spec.nodeId]: { [spec.section]: { [spec.key]: spec.text } } } });
  if (spec.type === 'model') {
    if (!nameOf(spec)) throw new FlowError(errors.noModel());
    return withChanges(draft, spec);
  }
  const flow = await loadVersion(draft.main.flow.id, spec.version);
  if (!flow) throw new FlowError(errors.noVersion({ version: spec.version }));
  return compile(flow);
}

/** No request shows that a knowledge base has changed, so answers are tied to its contents. */
async function knowledgeStamp(programs: Program[]): Promise<string> {
  const ids = new Set(programs.flatMap(activeNodes).flatMap((node) => resourcesOf(node).knowledgeBase || []));
  const contents = await Promise.all([...ids].sort().map((id) => Promise.all([bases.get(id), baseFiles.list(id)])));
  return digestOf(JSON.stringify(contents, (_key, value: unknown) => (ArrayBuffer.isView(value) ? null : value)));
}

/** The answers from before `since` serve only to tell which changes were sent. Without `into`, nothing is written. */
async function answerStore(flowId: string, since: number, into?: Writing): Promise<AnswerStore> {
  const kept = new Map<string, AnswerRecord>((await answers.list(flowId)).map((record) => [record.id, record]));
  const usable = (answer: Answer): Answer =>
    answer.at >= since ? answer : { ...answer, status: 'unfinished', verdicts: {} };
  return {
    answers: () => [...kept.values()].map(({ answer }) => usable(answer)),
    async entries(id) {
      const { entries = [], carried = [] } = (await openAnswer(id))?.recording ?? {};
      const isUsable = (kept.get(id)?.answer.at ?? 0) >= since;
      return [...entries, ...carried].filter(({ changes }) => isUsable || changes);
    },
    async save(answer, recording) {
      if (!into) return;
      const { evaluation, programs } = into;
      const [record, program] = [kept.get(answer.id), programs.find(({ file }) => file === recording?.file)];
      if (recording && program) kept.set(answer.id, await evaluation.addRecording(answer, recording, program.main));
      else if (record) evaluation.addAnswer({ ...record, answer });
      if (answer.changed) await evaluation.save();
    },
  };
}

interface Writing {
  evaluation: KeptEvaluation;
  programs: Program[];
}

async function prepare(
  { ownerId, startedAt, fresh, variants: specs, repeats, send, limit, spent }: EvaluationRecord,
  { cases, checks, stubs, tests }: Source,
  programs: Program[],
  evaluation?: KeptEvaluation,
): Promise<Evaluator> {
  const variants = await Promise.all(
    programs.map(async (program, index): Promise<Variant> => ({
      name: nameOf(specs[index] ?? { type: 'draft' }),
      program,
      host: await pageHost(program.file),
    })),
  );
  return Evaluator.prepare({
    table: tableOf(cases),
    checks,
    stubs,
    tests,
    variants: variants as unknown as EvaluationJob['variants'],
    repeats,
    send,
    maxCost: limit === undefined ? undefined : Math.max(0, limit - (spent ?? 0)),
    price: await currentPricer(),
    connection: chooseConnection,
    clean: cleanRecord,
    context: await knowledgeStamp(programs),
    store: await answerStore(ownerId, fresh ? startedAt : 0, evaluation && { evaluation, programs }),
  });
}

export interface PlannedEvaluation {
  counts: Evaluator['counts'];
  record: EvaluationRecord;
  source: Source;
  programs: Program[];
}

/** Counts the runs that an evaluation of the open flow would make, or throws why it cannot start. Spends nothing. */
export async function planEvaluation(setup: Setup): Promise<PlannedEvaluation> {
  const flow = currentFlow();
  const draft = await compile(flow);
  const programs = await Promise.all(setup.variants.map((spec) => programOf(spec, draft)));
  const source = { ...evaluationOf(flow), tests: flow.tests, files: programs.map(({ file }) => file) };
  const record: EvaluationRecord = {
    ...setup,
    id: newId(),
    ownerId: flow.id,
    startedAt: Date.now(),
    rows: source.cases.length,
    yardstick: digestOf([source.cases, source.checks]),
    spent: 0,
    limit: setup.maxCost,
    bytes: 0,
  };
  return { counts: (await prepare(record, source, programs)).counts, record, source, programs };
}

async function areTrusted(programs: Program[]): Promise<boolean> {
  for (const program of programs) if (!(await confirmTrust(program))) return false;
  return true;
}

/** Stores the evaluation, shows it and runs it to its end. */
export async function startEvaluation({ record, source, programs }: PlannedEvaluation): Promise<void> {
  if (!(await areTrusted(programs))) return;
  const { id, ownerId } = record;
  await exclusively(record, async (abort) => {
    const text = JSON.stringify(source);
    await putEvaluation({ ...record, bytes: text.length }, [{ id: `${id}/source`, ownerId: id, text }]);
    const evaluation = await loadEvaluation(id);
    if (currentFlow().id === ownerId) openEvaluation('results', id);
    await run(evaluation, programs, abort);
  });
}

/** Runs the cells that are left. With `raiseCap`, it may spend its cap once more. */
export async function goOnWithEvaluation(id: string, raiseCap = false): Promise<void> {
  const record = await evaluations.get(id);
  if (!record) return;
  const evaluation = await loadEvaluation(id);
  const programs = evaluation.source.files.map((file) => new Program(restoreFile(file), kinds));
  if (!(await areTrusted(programs))) return;
  if (currentFlow().id === record.ownerId) openEvaluation('results', id);
  await exclusively(record, async (abort) => {
    await evaluation.catchUp();
    const { maxCost, spent } = evaluation.record;
    if (raiseCap && maxCost !== undefined) evaluation.record.limit = (spent ?? 0) + maxCost;
    await run(evaluation, programs, abort);
  });
}

export function discardEvaluation({ id, ownerId }: EvaluationRecord): Promise<void> {
  return withBatchLock(ownerId, () => deleteEvaluation(id), errors.elsewhere());
}

/** The lock is the flow's, as its evaluations share their answers. */
function exclusively(
  { id, ownerId }: EvaluationRecord,
  work: (abort: AbortController) => Promise<void>,
): Promise<void> {
  return whileRunning(id, (abort) => withBatchLock(ownerId, () => work(abort), errors.elsewhere()));
}

function paidFor({ cost, judges, reused }: Cell): number | null {
  const all = addUp([{ cost }, judges ?? { cost: 0 }]).cost;
  return all === null ? null : all - (reused?.cost ?? 0);
}

const saveMs = 200;

async function run(evaluation: KeptEvaluation, programs: Program[], abort: AbortController): Promise<void> {
  const { record, source } = evaluation;
  const before = record.spent;
  let lateSave: ReturnType<typeof setTimeout> | undefined;
  function onCell(cell: Cell): void {
    // A cell from before a stop stays as it is, or its own answer would now count as reused.
    const earlier = evaluation.at(cell);
    if (earlier && earlier.status !== 'error') return;
    evaluation.set(cell);
    record.spent = addUp([{ cost: record.spent }, { cost: paidFor(cell) }]).cost;
    // The save at the end reports a failure.
    lateSave ??= setTimeout(() => {
      lateSave = undefined;
      evaluation.save().catch(() => abort.abort());
    }, saveMs);
  }
  evaluation.stop = () => abort.abort();
  record.stoppedBy = undefined;
  try {
    const evaluator = await prepare(record, source, programs, evaluation);
    const { spent, stoppedBy } = await evaluator.run({ concurrency: record.concurrency, signal: abort.signal, onCell });
    Object.assign(record, { stoppedBy, spent: addUp([{ cost: before }, spent]).cost });
    evaluation.noteFigures();
  } finally {
    clearTimeout(lateSave);
    evaluation.stop = undefined;
    await evaluation.save();
  }
  await pruneEvaluations(record.ownerId);
}
