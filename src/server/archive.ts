import { createHash } from 'node:crypto';
import type { Shelf } from '../adapters/store/shelf.ts';
import { storeFiles, type Store } from '../adapters/store/store.ts';
import type { Waiting } from '../core/engine/waiting.ts';
import { FlowError } from '../core/failure.ts';
import type { FileStore, FileValue } from '../core/files/file.ts';
import type { JsonObject } from '../core/json.ts';
import type { Exchange, ServedResult } from '../runtime/app/wire.ts';
import { errors } from './errors.ts';
import type { Limits } from './options.ts';
import { Presence, type Holder } from './presence.ts';

/** A run as the store holds it. */
export interface RunRecord extends Omit<ServedResult, 'waiting'> {
  waiting: Waiting[];
  /** The id of the visitor who started it. */
  visitor?: string;
  userId?: string;
  /** The start of its message or inputs. */
  asked: string;
  startedAt: number;
  updatedAt: number;
  /** Names the flow's file as it was. */
  flow: string;
  /** The files in its output. */
  files?: FileValue[];
  /** The files that its caller sent: with the message, in fields and in answers. */
  sent?: FileValue[];
  /** Each under its waiting id. */
  exchanges?: (Exchange & { id: string })[];
  /** How often it has gone on after waiting, and the ids that were answered. */
  round: number;
  answered: string[];
  checkpoint?: JsonObject;
  /** While it runs: who runs it, and the changes that it has begun. */
  holder?: Holder;
  begun?: string[];
}

/** What the process that goes on with a waiting run leaves, so that no other does. */
export type RoundClaim = { holder: Holder; ids: string[] };

export const isOpen = ({ status }: Pick<RunRecord, 'status'>): boolean => status === 'running' || status === 'waiting';

/**
 * Whether only the owner may see and answer this. An MCP server asks whoever's credential it was called with, so its
 * question is not a visitor's.
 */
export function needsOwner({ visitor }: Pick<RunRecord, 'visitor'>, waiting: Waiting): boolean {
  return waiting.type === 'approval' || (visitor !== undefined && waiting.from !== undefined);
}

/** A run's answered questions. One that waits again, because its answer could not be used, is not among them. */
export function exchangesOf({ exchanges, waiting }: RunRecord): Exchange[] | undefined {
  return exchanges?.flatMap(({ id, ...exchange }) => (waiting.some((each) => each.id === id) ? [] : exchange));
}

/** A shelf's key for any texts. */
export function keyOf(...parts: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 40);
}

/** All that a served flow keeps, where every process that serves it can see it. */
export class Archive {
  readonly claims: Shelf;
  readonly conversations: Shelf;
  readonly minutes: Shelf;
  readonly days: Shelf;
  readonly presence: Presence;
  readonly files: FileStore;
  /** Runs that run or wait. They are apart from the rest, so that no flood of runs can push them out. */
  private readonly open: Shelf;
  private readonly ended: Shelf;

  constructor(
    readonly store: Store,
    flowId: string,
    { keepDays, keepMb }: Limits,
  ) {
    const day = 86_400_000;
    const maxBytes = keepMb * 2 ** 20;
    const shelf = (name: string, keepMs: number, most?: number): Shelf => {
      if (!store.shelf) throw new FlowError(errors.plainStore());
      return store.shelf(`${keyOf(flowId).slice(0, 16)}-${name}`, { keepMs, maxBytes: most });
    };
    this.open = shelf('open', keepDays * day);
    this.ended = shelf('runs', keepDays * day, maxBytes);
    // A claim must outlast the waiting run that it spends.
    this.claims = shelf('claims', keepDays * day + 60_000);
    this.conversations = shelf('conversations', keepDays * day, maxBytes);
    this.minutes = shelf('minutes', 60_000);
    this.days = shelf('days', day);
    this.presence = new Presence(shelf);
    const files = shelf('files', keepDays * day, maxBytes);
    this.files = {
      async get(id) {
        const base64 = /^[\da-f]{64}$/.test(id) ? await files.get(id) : undefined;
        return base64 === undefined ? storeFiles(store).get(id) : new Blob([Buffer.from(base64, 'base64')]);
      },
      put: async (id, bytes) => files.set(id, Buffer.from(await bytes.arrayBuffer()).toString('base64')),
    };
  }

  /** The record is the first line, and its trace the rest. */
  put(record: RunRecord, trace = '', durable = false): Promise<unknown> {
    return (isOpen(record) ? this.open : this.ended).set(record.runId, `${JSON.stringify(record)}\n${trace}`, durable);
  }

  /** Forgets that a run was open. Until then, its ended record wins. */
  close(runId: string): Promise<unknown> {
    return this.open.delete(runId);
  }

  /** The run as it stands now, whatever became of the process that wrote its record. */
  async read(runId: string): Promise<(RunRecord & { trace: string }) | undefined> {
    if (!/^[a-z\d]{1,64}$/.test(runId)) return undefined;
    const stored = async (): Promise<string | undefined> =>
      (await this.ended.get(runId)) ?? (await this.open.get(runId)) ?? this.ended.get(runId);
    const text = await stored();
    if (text === undefined) return undefined;
    const end = text.indexOf('\n');
    let record = { ...(JSON.parse(text.slice(0, end)) as RunRecord), trace: text.slice(end + 1) };
    const claim = record.status === 'waiting' && (await this.claims.get(roundKey(record)));
    if (claim) {
      const { holder, ids } = JSON.parse(claim) as RoundClaim;
      record = {
        ...record,
        status: 'running',
        waiting: [],
        error: null,
        holder,
        answered: [...record.answered, ...ids],
      };
    }
    if (record.status !== 'running' || (await this.presence.isAlive(record.holder))) return record;
    // Its holder may have left it just now, having ended it.
    if ((await stored()) !== text) return this.read(runId);
    const error = errors.interrupted({ begun: record.begun?.join(', ') || '—' });
    return { ...record, status: 'interrupted', error };
  }

  /** Those that run or wait, and at most so many that have ended. The latest first. */
  async list(mostEnded: number): Promise<RunRecord[]> {
    const ids = [...(await this.open.keys(10_000)), ...(mostEnded > 0 ? await this.ended.keys(mostEnded) : [])];
    const records: RunRecord[] = [];
    for (const id of new Set(ids)) {
      const { trace: _trace, checkpoint: _checkpoint, ...record } = (await this.read(id)) ?? {};
      if ('runId' in record) records.push(record as RunRecord);
    }
    return records.sort((a, b) => b.startedAt - a.startedAt);
  }
}

export function roundKey({ runId, round }: RunRecord): string {
  return `${runId}-${round}`;
}
