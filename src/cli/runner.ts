import type { RunEvent } from '../core/engine/events.ts';
import type { Program } from '../core/flow/program.ts';
import {
  redactRuns,
  replaySetups,
  withModel,
  type SetupFor,
  type RecordedRun,
  type Recording,
  type RedactedRun,
} from '../runtime/recording/file.ts';
import type { Clean } from '../runtime/recording/tape.ts';
import { completeStart } from '../runtime/start.ts';
import { commandHost, interruption } from './environment.ts';
import type { Flags } from './options.ts';
import { writeRecording } from './recording-file.ts';
import { report } from './terminal.ts';

/** What the runs of one command share, as the flags say: the flow, its Host, and the recording to write or replay. */
export class Runner {
  readonly signal = interruption();
  readonly program: Program;
  readonly setupFor: SetupFor;
  private readonly clean: Clean;
  private labelled = false;

  constructor(
    program: Program,
    private readonly flags: Flags,
    replayed: Recording | undefined,
  ) {
    const { host, clean } = commandHost(program, flags, !replayed);
    this.program = withModel(program, flags.model ?? replayed?.model);
    this.setupFor = replayed ? replaySetups(replayed, host, clean) : () => ({ host });
    this.clean = clean;
  }

  /** Says once that the answers are not a real model's. */
  labelDemo(event: RunEvent): void {
    if (this.labelled || event.type !== 'response' || event.effect !== 'model' || !event.response.demo) return;
    this.labelled = true;
    report('Answered by the scripted demo model.');
  }

  redact(runs: RecordedRun[]): RedactedRun[] {
    const complete = runs.map((run) => completeStart(this.program.main, run));
    return redactRuns(complete, this.clean, this.flags['keep-secrets']);
  }

  /** Only a recording that `isGood` may replace an earlier one. */
  async writeRecording(runs: RedactedRun[], isGood: boolean): Promise<void> {
    const { record, model, rows } = this.flags;
    if (record !== undefined) await writeRecording(record, { model, rows: rows !== undefined }, runs, isGood);
  }
}
