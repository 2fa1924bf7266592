import type { Turn } from '../../core/agent/conversation.ts';
import { FlowError } from '../../core/failure.ts';
import type { Program } from '../../core/flow/program.ts';
import { isWithin, stepOf } from '../recording/entry.ts';
import { isStepSpan } from '../recording/reuse-plan.ts';
import type { RunData } from '../runs/run-data.ts';
import { errors } from './errors.ts';
import { packTurns, type FlowTest, type RecordedTurn } from './format.ts';
import { runTest, type TestOptions } from './run-test.ts';
import { suggestChecks } from './suggest.ts';
import { walkThrough } from './turns.ts';

/**
 * A test of `program` from a run, or from the turns of one conversation in order, with checks that held for them.
 * Throws with the reason if they cannot be replayed on it. The test may still fail, when the flow's own code does not
 * give what the runs hold: it was edited since, or its result was edited in a fork.
 */
export async function draftTest(
  program: Program,
  runs: readonly RunData[],
  about: Pick<FlowTest, 'id' | 'name'>,
  options: TestOptions,
): Promise<FlowTest> {
  program.assertRunnable();
  const answered = runs.filter(({ result }) => result?.status === 'succeeded');
  const [first] = answered;
  if (!first) {
    const cause = runs.at(-1)?.result?.error;
    throw new FlowError(cause ? errors.ofFailedRun({ cause }) : errors.ofStoppedRun());
  }
  const turns = answered.map((run, index) => {
    const between = runs.indexOf(run) - runs.indexOf(answered[index - 1] ?? run) - 1;
    return turnOf(run, between > 0 ? run.recording.start.conversation?.turns.slice(-between) : undefined);
  });
  const { conversation } = first.recording.start;
  const test = { ...about, conversation, turns: packTurns(turns) };
  await keepOutsideEdits(program, test, answered, options);

  const { verdict, breaches } = await runTest(program, test, options);
  const [breach] = breaches;
  if (verdict === 'stale' && breach) throw new FlowError(errors.ofOtherFlow({ cause: breach.failure }));
  return test;
}

function turnOf({ recording, result, trace }: RunData, unanswered: Turn[] | undefined): RecordedTurn {
  const { start, known = [], only, entries, carried } = recording;
  const { inputs = {}, defaults, region, message, files } = start;
  // A member's pin is not under its span's key, since it holds for every run of its group.
  const isPin = (span: string): boolean =>
    trace.spans.get(span)?.subject.role === 'step' ||
    (isStepSpan(span) && trace.nodes.get(stepOf(span))?.subject.member === true);
  const pins = known.filter(([span]) => isPin(span));
  return {
    unanswered,
    inputs,
    defaults,
    region,
    message,
    files,
    known: pins.length > 0 ? Object.fromEntries(pins) : undefined,
    only,
    checks: suggestChecks(result?.output ?? {}, trace),
    entries: [...entries, ...carried],
  };
}

/**
 * A result that was edited in a fork stands in for a tool that reaches outside the flow, as its recorded answer would.
 * A tool that only computes runs, and has to give that result itself. Running it is how the two are told apart.
 */
async function keepOutsideEdits(
  program: Program,
  test: FlowTest,
  runs: readonly RunData[],
  options: TestOptions,
): Promise<void> {
  const openEdits = runs.map(({ recording: { known = [] } }, index) =>
    known.filter(([span]) => test.turns[index]?.known?.[span] === undefined),
  );
  if (openEdits.flat().length === 0) return;
  const walked = await walkThrough(program, test, options);
  let found = false;
  for (const [index, turn] of test.turns.entries()) {
    const spans = [...(walked[index]?.trace.spans.values() ?? [])];
    const outside = spans.filter(({ exchanges }) => exchanges.some(({ effect }) => effect !== 'code'));
    for (const [span, output] of openEdits[index] ?? []) {
      if (!outside.some(({ key }) => isWithin(key, span))) continue;
      turn.known = { ...turn.known, [span]: output };
      found = true;
    }
  }
  // The walk may have ended at the first of them.
  if (found) await keepOutsideEdits(program, test, runs, options);
}
