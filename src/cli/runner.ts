import type { Start } from '../runtime/recording/entry.ts';
import { Recorder } from '../runtime/recording/recorder.ts';
import { replaying } from '../runtime/recording/replay.ts';
import type { Clean } from '../runtime/recording/tape.ts';
import { sameButRedacted } from '../adapters/secrets/records.ts';
import type { RunEvent } from '../core/engine/events.ts';
import type { Host } from '../core/engine/host.ts';
import type { Program } from '../core/flow/program.ts';
import { canonical } from '../core/json.ts';
import { commandHost, interruption } from './environment.ts';
import { withModel } from './models.ts';
import type { Flags } from './options.ts';
import { toStored, writeRecording, type RecordedRun, type Recording, type StoredRun } from './recording-file.ts';
import { report } from './terminal.ts';

/** What the runs of one command share, as the flags say: the flow, its Host, and the recording to write or replay. */
export class Runner {
  readonly signal = interruption();
  readonly program: Program;
  private readonly flags: Flags;
  private readonly host: Host;
  private readonly clean: Clean;
  private readonly replayed: Recording | undefined;
  /** The runs to replay, by what they began with, so that rows may come in another order. */
  private readonly byStart = new Map<string, RecordedRun[]>();
  private labelled = false;

  constructor(program: Program, flags: Flags, replayed: Recording | undefined) {
    const model = flags.model ?? replayed?.model;
    this.program = model ? withModel(program, model) : program;
    this.flags = flags;
    this.replayed = replayed;
    ({ host: this.host, clean: this.clean } = commandHost(program, flags, !replayed));
    for (const run of replayed?.runs.toReversed() ?? []) {
      const key = canonical(this.beginning(run));
      if (!this.byStart.get(key)?.push(run)) this.byStart.set(key, [run]);
    }
  }

  /** The Host for the turn or row at that place. */
  hostFor(start: Start, place: number): Host {
    const { host, replayed } = this;
    if (!replayed) return host;
    // With no run that began alike, the one in the same place can at least tell how the requests differ.
    const match = this.takeRecorded(start) ?? replayed.runs[place];
    return new Recorder(host, replaying(match?.entries ?? [], host, this.clean)).host;
  }

  labelDemo(event: RunEvent): void {
    if (this.labelled || event.type !== 'response' || event.effect !== 'model' || !event.response.demo) return;
    this.labelled = true;
    report('Answered by the scripted demo model.');
  }

  toStored(runs: RecordedRun[]): StoredRun[] {
    return toStored(runs, this.clean, !this.flags['keep-secrets']);
  }

  /** Only a recording that `isGood` may replace an earlier one. */
  async writeRecording(runs: StoredRun[], isGood: boolean): Promise<void> {
    const { record, model, rows } = this.flags;
    if (record !== undefined) await writeRecording(record, { model, rows: rows !== undefined }, runs, isGood);
  }

  private takeRecorded(start: Start): RecordedRun | undefined {
    const wanted = this.beginning(start);
    const exact = this.byStart.get(canonical(wanted));
    if (exact) return exact.pop();
    for (const runs of this.byStart.values())
      if (runs[0] && sameButRedacted(this.beginning(runs[0]), wanted)) return runs.pop();
    return undefined;
  }

  private beginning({ inputs = {}, message }: Start): Start {
    return this.clean({ inputs, message });
  }
}
