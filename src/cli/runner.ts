import type { Start } from '../adapters/recording/entry.ts';
import { Recorder } from '../adapters/recording/recorder.ts';
import { replaying } from '../adapters/recording/replay.ts';
import type { Clean } from '../adapters/recording/tape.ts';
import type { RunEvent } from '../core/engine/events.ts';
import type { Host } from '../core/engine/host.ts';
import { runProgram, type RunOptions, type RunResult } from '../core/engine/run.ts';
import type { Program } from '../core/flow/program.ts';
import { canonical } from '../core/json.ts';
import { commandHost, interruption, withModel } from './environment.ts';
import type { Flags } from './options.ts';
import { writeRecording, type RecordedRun, type Recording } from './recording-file.ts';
import { report } from './terminal.ts';

/** Runs a flow any number of times as the flags say: plainly, recording, or from a recording. */
export class Runner {
  readonly signal = interruption();
  private readonly program: Program;
  private readonly flags: Flags;
  private readonly host: Host;
  private readonly clean: Clean;
  private readonly replayed: Recording | undefined;
  /** The runs to replay, by what they began with, so that rows may come in another order. */
  private readonly byStart = new Map<string, RecordedRun[]>();
  private readonly recorded: RecordedRun[] = [];
  private labelled = false;

  constructor(program: Program, flags: Flags, replayed: Recording | undefined) {
    this.program = program;
    this.flags = flags;
    this.replayed = replayed;
    ({ host: this.host, clean: this.clean } = commandHost(program.file, flags));
    for (const run of replayed?.runs.toReversed() ?? []) {
      const key = this.keyOf(run);
      if (!this.byStart.get(key)?.push(run)) this.byStart.set(key, [run]);
    }
  }

  run(start: Start, onEvent?: RunOptions['onEvent']): Promise<RunResult> {
    const host = withModel(this.hostFor(start), this.flags.model ?? this.replayed?.model);
    return runProgram(this.program, {
      ...start,
      host,
      signal: this.signal,
      onEvent: (event) => {
        this.labelDemo(event);
        onEvent?.(event);
      },
    });
  }

  /** Writes the recording, however the runs ended. */
  async finish(): Promise<void> {
    const { record, model, rows } = this.flags;
    if (record) await writeRecording(record, { model, rows: rows !== undefined, runs: this.recorded }, this.clean);
  }

  private labelDemo(event: RunEvent): void {
    if (this.labelled || event.type !== 'response' || event.effect !== 'model' || !event.response.demo) return;
    this.labelled = true;
    report('Answered by the scripted demo model.');
  }

  private hostFor({ inputs, message }: Start): Host {
    const { host, replayed } = this;
    if (!replayed && !this.flags.record) return host;
    // With no run that began alike, the one in the same place can at least tell how the requests differ.
    const match =
      replayed && (this.byStart.get(this.keyOf({ inputs, message }))?.pop() ?? replayed.runs[this.recorded.length]);
    const recorder = new Recorder(host, replayed && replaying(match?.entries ?? [], host, this.clean));
    this.recorded.push({ inputs, message, entries: recorder.entries });
    return recorder.host;
  }

  private keyOf({ inputs = {}, message }: Start): string {
    return canonical(this.clean({ inputs, message }));
  }
}
