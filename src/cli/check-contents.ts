/* What `check` looks for beyond the problems that a run would meet. */
import { stepsOf } from '../adapters/flow-file/yaml/lines.ts';
import { errors } from '../adapters/folder/errors.ts';
import { findSuspects, masked } from '../adapters/secrets/suspects.ts';
import { findCause, toFailure, type Failure } from '../core/failure.ts';
import type { Program } from '../core/flow/program.ts';
import type { Flow } from '../core/flow/types.ts';
import { objectOf, textOf, type Path } from '../core/json.ts';
import { Cells } from '../runtime/evaluation/cells.ts';
import { readEvaluation, tableOf, type Evaluation } from '../runtime/evaluation/format.ts';
import { assertNamed } from '../runtime/evaluation/playback.ts';

/** `at` is a path within the flow. */
export type Fault = { at: Path; failure: Failure; warning?: boolean };

/** What `eval` would refuse in the flow's checks and stubs. */
export function evaluationFaults(program: Program): Fault[] {
  let evaluation: Evaluation;
  try {
    evaluation = readEvaluation(program.main.flow.evaluation);
  } catch (error) {
    const failure = toFailure(error);
    const { place } = objectOf(objectOf(failure.values.cause).values);
    return [{ at: ['evaluation', ...stepsOf(textOf(place))], failure }];
  }
  const { checks, stubs, cases } = evaluation;
  // Without cases of its own, the flow gets its columns from a table that is not known here.
  const faults = new Cells(tableOf(cases).columns)
    .faults(checks, stubs)
    .filter(({ failure }) => cases.length > 0 || !findCause(failure, 'evaluation.noColumn'));
  for (const [index, { name }] of stubs.entries()) {
    try {
      assertNamed([name], [{ program }]);
    } catch (error) {
      faults.push({ at: ['stubs', index, 'name'], failure: toFailure(error) });
    }
  }
  return faults.map(({ at, failure }) => ({ at: ['evaluation', ...at], failure }));
}

/** What Export would offer to replace. A weak guess is left out, since nobody could silence its warning. */
export function secretWarnings(flow: Flow): Fault[] {
  return findSuspects(flow)
    .filter(({ strong }) => strong)
    .map(({ path, value }) => ({ at: path, failure: errors.secret({ value: masked(value) }), warning: true }));
}
