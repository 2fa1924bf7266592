import type { Host } from '../../core/engine/host.ts';
import { runProgram, type RunOptions, type RunResult } from '../../core/engine/run.ts';
import type { Program } from '../../core/flow/program.ts';
import { changesOf, Guard, type Changes, type GuardOptions } from './guard.ts';
import { withoutSecretHeaders } from './pack.ts';
import { Recorder } from './recorder.ts';

export interface RowOptions extends Pick<RunOptions, 'inputs' | 'message' | 'signal' | 'onEvent'> {
  /** What `onChanges` last gave for this row, when it is tried again. */
  earlier?: Changes;
  /** Awaited before each call that changes something is sent, and again when it has ended. */
  onChanges?: (changes: Changes) => Promise<void> | void;
}

/** Runs one row of a batch so that a later try, even after a closed tab, repeats nothing silently. */
export function runRow(
  program: Program,
  host: Host,
  { ask, clean = (value) => value }: Pick<GuardOptions, 'ask' | 'clean'>,
  { earlier = [], onChanges, ...options }: RowOptions,
): Promise<RunResult> {
  const guard = new Guard({ earlier, ask, clean });
  const recorder = new Recorder(host, guard);
  recorder.onChange = () =>
    onChanges?.(
      clean(changesOf([...recorder.entries, ...guard.unused()]).map((entry) => ({ ...withoutSecretHeaders(entry) }))),
    );
  return runProgram(program, { ...options, host: recorder.host });
}
