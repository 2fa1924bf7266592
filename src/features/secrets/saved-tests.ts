import { findSuspects, replaceSuspects } from '../../adapters/secrets/suspects.ts';
import { Program } from '../../core/flow/program.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { canonical, sameJson, type JsonObject } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
import { packTurns, readTests, type Check, type FlowTest, type RecordedTurn } from '../../runtime/tests/format.ts';
import { runTest } from '../../runtime/tests/run-test.ts';
import { suggestChecks } from '../../runtime/tests/suggest.ts';
import { walkThrough } from '../../runtime/tests/turns.ts';
import { confirm } from '../../ui/overlays/prompts.tsx';
import { currentSettings } from '../../workspace/settings/store.ts';
import { cleanRecord } from '../../workspace/settings/stored-secrets.ts';
import { replayOptions } from '../../workspace/tests/replay-options.ts';
import { t } from './messages.ts';
import { findPlaces, inRecord, replacePlaces, type Place } from './places.ts';
import { askUser } from './review.ts';

/** A test and the flow that it is for. */
type Tested = { program: Program; test: FlowTest };

/** A new recording as it may be saved in its flow. Undefined if the user backed out. */
export async function reviewTest(program: Program, test: FlowTest, choose = askUser): Promise<FlowTest | undefined> {
  await currentSettings();
  const clean = cleanRecord(test);
  const found = findPlaces(clean, () => inRecord(t('recorded')));
  const replaced = await choose(found, 'test');
  if (!replaced) return undefined;
  const reviewed = replacePlaces(clean, replaced);
  if (sameJson(reviewed, test)) return test;
  return mend({ program, test }, { program, test: reviewed }, replaced);
}

/** The tests of a file in which some places were replaced. Undefined if the user backed out. */
export async function mendTests(
  before: FlowFile,
  after: FlowFile,
  replaced: Place[],
): Promise<JsonObject[] | undefined> {
  const [was, now] = [new Program(before, kinds), new Program(after, kinds)];
  const earlier = readTests(before.flows[0].tests);
  const tests: JsonObject[] = [];
  for (const [index, { test, data }] of readTests(after.flows[0].tests).entries()) {
    const original = earlier[index]!.test;
    const inTest = replaced.filter(({ path }) => path[1] === 0 && path[2] === 'tests' && path[3] === index);
    const mended =
      test && original ? await mend({ program: was, test: original }, { program: now, test }, inTest) : test;
    if (test && !mended) return undefined;
    tests.push(mended === test ? data : (JSON.parse(JSON.stringify(mended)) as JsonObject));
  }
  return tests;
}

async function passes({ program, test }: Tested): Promise<boolean> {
  return (await runTest(program, test, await replayOptions(program))).verdict === 'passed';
}

/**
 * A flow may compute something from a secret, such as a signature, which then differs from what was recorded.
 * A test that passed before the replacing is recorded again from its own answers, so that it passes afterwards too.
 */
async function mend(before: Tested, after: Tested, replaced: readonly Place[]): Promise<FlowTest | undefined> {
  if ((await passes(after)) || !(await passes(before))) return after.test;
  const [was, now] = [await recordAnew(before), await recordAnew(after)];
  if (was && now) {
    const turns = now.map(({ turn, suggested }, index) => {
      // A check that the user left as it was suggested follows the new result. Any other stays theirs.
      const earlier = was[index]!.suggested.map(canonical);
      const follow = (check: Check, at: number): Check =>
        suggested[earlier.indexOf(canonical(before.test.turns[index]!.checks[at]))] ?? check;
      return { ...turn, checks: after.test.turns[index]!.checks.map(follow) };
    });
    // The flow itself may still hold a secret, and has just put it back into its requests.
    const rerecorded = cleanRecord({ ...after.test, turns: packTurns(turns) });
    const known = replaced.map(({ name, value }) => ({ name, value }));
    const again = findSuspects(rerecorded, known).filter(({ value }) => known.some((each) => each.value === value));
    const test = replaceSuspects(rerecorded, again);
    if (await passes({ ...after, test })) return test;
  }
  const question = { title: t('breaksTitle', { name: after.test.name }), message: t('breaks') };
  return (await confirm({ ...question, confirmLabel: t('replaceAnyway') })) ? after.test : undefined;
}

/** Runs each turn on the recorded answers, and notes what it asks now. Undefined if one does not reach its end. */
async function recordAnew({
  program,
  test,
}: Tested): Promise<{ turn: RecordedTurn; suggested: Check[] }[] | undefined> {
  const walked = await walkThrough(program, test, await replayOptions(program));
  if (walked.some(({ result }) => result.error)) return undefined;
  return walked.map(({ turn, result, entries, trace }) => ({
    turn: { ...turn, entries },
    suggested: suggestChecks(result.output, trace),
  }));
}
