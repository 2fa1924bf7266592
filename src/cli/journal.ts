import { appendFileSync, closeSync, createReadStream, existsSync, fdatasyncSync, openSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Spending } from '../adapters/models/prices.ts';
import { replaceFile } from '../adapters/store/replace-file.ts';
import { stateFolder } from '../adapters/store/state-folder.ts';
import type { Failure } from '../core/failure.ts';
import type { JsonObject } from '../core/json.ts';
import type { Answer } from '../runtime/evaluation/answers.ts';
import { isSettled } from '../runtime/recording/entry.ts';
import type { RedactedRun } from '../runtime/recording/file.ts';
import type { Changes } from '../runtime/recording/guard.ts';
import type { PackedEntry } from '../runtime/recording/pack.ts';
import { lockFile, readIfThere } from './checkpoint-file.ts';
import { withPathInErrors } from './files.ts';
import { claim } from './locks.ts';

/** What rows were run with. Results made with other settings do not belong in one table. */
export interface Settings {
  /** A digest of the flow's logic. */
  flow: string;
  json: boolean;
  record: boolean;
}

export interface Outcome {
  output: JsonObject;
  error?: Failure;
  /** With `--json`, the line to print. */
  line?: string;
  /** With `--record`. */
  run?: RedactedRun;
  /** The row waits for a person, which `error` says. */
  checkpoint?: JsonObject;
  /** Of a flow that asks a model. */
  spending?: Spending;
  /** In an evaluation's journal, these two are all that a row holds. */
  answer?: Answer;
  entries?: PackedEntry[];
}

export interface KeptRow {
  /** Its number in the table. */
  number: number;
  /** The calls of its tries so far that changed something, until it has succeeded. */
  changes: Changes;
  outcome?: Outcome;
}

/** By a digest of what the row starts with. */
export type KeptRows = Map<string, KeptRow>;

type Progress = { settings: Settings; rows: KeptRows };

type Header = { version: number; settings: Settings };

/** A line after the first. Its changes join the row's, unless it has an outcome: then they replace them. */
type Line = KeptRow & { key: string };

const version = 1;
const writeLength = 2 ** 16;
const finishedLifeMs = 7 * 24 * 3_600_000;

/** The progress of one table's rows, in a file of JSON lines that is only added to while rows run. */
export class Journal {
  private readonly folder = stateFolder();
  private readonly unfinished: string;
  private readonly finished: string;
  private rows: KeptRows = new Map();
  private descriptor: number | undefined;
  private fault: Error | undefined;

  /** Throws if another process has the journal of that name. With `path`, it is kept there until it is finished. */
  constructor(
    name: string,
    readonly settings: Settings,
    path?: string,
  ) {
    if (path === undefined) claim(this.folder, name);
    this.unfinished = path ?? join(this.folder, `${name}.unfinished`);
    this.finished = join(this.folder, `${name}.finished`);
  }

  /** A journal in the file that `--checkpoint` names. Throws if another process has that, or it holds something else. */
  static async inFile(name: string, settings: Settings, path: string): Promise<Journal> {
    await withPathInErrors(path, async () => {
      await lockFile(path);
      const text = await readIfThere(path);
      if (!text.trim()) await rm(path, { force: true });
      else if (!text.startsWith(`{"version":${version},"settings":`))
        throw new Error('This is not the checkpoint of a table’s rows, so nothing ran.');
    });
    return new Journal(name, settings, path);
  }

  /** Whether the last command ended before all its rows were run and printed. */
  get isUnfinished(): boolean {
    return existsSync(this.unfinished);
  }

  async read(): Promise<Progress | undefined> {
    const path = [this.unfinished, this.finished].find(existsSync);
    return path === undefined ? undefined : withPathInErrors(path, () => readProgress(path));
  }

  /** Starts the file anew from these rows, and keeps both up to date from then on. */
  async open(rows: KeptRows): Promise<void> {
    await this.removeOld();
    this.rows = rows;
    await this.rewrite(this.unfinished);
    await rm(this.finished, { force: true });
    this.descriptor = openSync(this.unfinished, 'a');
  }

  /** On the disk before it returns, so that not even a power cut lets a change be sent twice. */
  addChanges(key: string, number: number, all: Changes): void {
    const kept = new Map(this.rows.get(key)?.changes.map((entry) => [entry.changes, isSettled(entry)]));
    const changes = all.filter((entry) => entry.changes && kept.get(entry.changes) !== isSettled(entry));
    this.append({ key, number, changes }, true);
  }

  addOutcome(key: string, number: number, outcome: Outcome, sync = false): void {
    const changes = (outcome.error && this.rows.get(key)?.changes) ?? [];
    this.append({ key, number, changes, outcome }, sync);
  }

  /** A finished journal is kept for a while, in case what was printed got lost further on. */
  async close(isFinished: boolean): Promise<void> {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
    if (!isFinished) return;
    await this.rewrite(this.finished);
    await rm(this.unfinished, { force: true });
  }

  private append(line: Line, sync: boolean): void {
    if (this.descriptor === undefined) return;
    // After a write that failed, the file may end in half a line.
    if (this.fault) throw this.fault;
    try {
      appendFileSync(this.descriptor, `${JSON.stringify(line)}\n`);
      if (sync) fdatasyncSync(this.descriptor);
    } catch (error) {
      throw (this.fault = new Error(
        `The progress could not be kept in ${dirname(this.unfinished)}: ${(error as Error).message}.`,
      ));
    }
    apply(this.rows, line);
  }

  private rewrite(path: string): Promise<void> {
    const { settings, rows } = this;
    function* lines(): Generator<string> {
      let text = `${JSON.stringify({ version, settings })}\n`;
      for (const [key, row] of rows) {
        text += `${JSON.stringify({ key, ...row })}\n`;
        if (text.length < writeLength) continue;
        yield text;
        text = '';
      }
      yield text;
    }
    return withPathInErrors(path, () => replaceFile(path, lines(), 0o600));
  }

  private async removeOld(): Promise<void> {
    for (const name of await readdir(this.folder)) {
      const path = join(this.folder, name);
      // Another command may have just removed it.
      const file = /\.(?:finished|tmp)$/.test(name) && (await stat(path).catch(() => undefined));
      if (file && Date.now() - file.mtimeMs > finishedLifeMs) await rm(path, { force: true });
    }
  }
}

function apply(rows: KeptRows, { key, ...row }: Line): void {
  const earlier = row.outcome ? undefined : rows.get(key);
  const byId = new Map([...(earlier?.changes ?? []), ...row.changes].map((entry) => [entry.changes, entry]));
  rows.set(key, { ...earlier, ...row, changes: [...byId.values()] });
}

/** A crash may leave half a last line. The call that it announced was never sent, so it is left out. */
async function readProgress(path: string): Promise<Progress> {
  const damaged = new Error('The kept progress cannot be read. Pass --restart to run every row again.');
  const rows: KeptRows = new Map();
  let header: Header | undefined;
  let isTorn = false;
  for await (const text of createInterface({ input: createReadStream(path) })) {
    if (isTorn) throw damaged;
    try {
      if (header) apply(rows, JSON.parse(text) as Line);
      else header = JSON.parse(text) as Header;
    } catch {
      isTorn = true;
    }
  }
  if (header?.version !== version) throw damaged;
  return { settings: header.settings, rows };
}
