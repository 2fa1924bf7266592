import { setTimeout as sleep } from 'node:timers/promises';
import { needyNodes } from '../adapters/host/needs.ts';
import { secretCleaner } from '../adapters/host/node-host.ts';
import { openStore } from '../adapters/store/open-store.ts';
import { stateFolder } from '../adapters/store/state-folder.ts';
import type { Turn } from '../core/agent/conversation.ts';
import { onDemand } from '../core/cached.ts';
import type { Host } from '../core/engine/host.ts';
import type { Trace } from '../core/engine/trace.ts';
import { FlowError, toFailure } from '../core/failure.ts';
import { packFiles, withBase64 } from '../core/files/carry.ts';
import { filesIn, isPicture, takesFiles, type FileValue } from '../core/files/file.ts';
import type { Program } from '../core/flow/program.ts';
import type { Field, FlowFile } from '../core/flow/types.ts';
import { canonical, objectOf, own, toText, type Json, type JsonObject } from '../core/json.ts';
import { newId } from '../core/new-id.ts';
import type { ServedResult, ServedWaiting } from '../runtime/app/wire.ts';
import type { Clean } from '../runtime/recording/tape.ts';
import { serializeRun } from '../runtime/runs/stored-run.ts';
import { localRegion } from '../runtime/start.ts';
import { errors as checkpointErrors } from '../runtime/waiting/errors.ts';
import { readAnswers } from '../runtime/waiting/checkpoint.ts';
import { Allowance, type Caller } from './allowance.ts';
import {
  Archive,
  exchangesOf,
  isOpen,
  keyOf,
  needsOwner,
  roundKey,
  type RoundClaim,
  type RunRecord,
} from './archive.ts';
import { Collector } from './collector.ts';
import { Conversations, type KeptConversation } from './conversations.ts';
import { errors } from './errors.ts';
import { servedHosts } from './hosts.ts';
import { Job, type OnText } from './job.ts';
import { readTrace } from './kept-trace.ts';
import { checkSetup, limitsOf, withModelRequests, type HandlerOptions, type Limits } from './options.ts';
import { readAnswer, type Order } from './order.ts';
import { Refusal } from './refusal.ts';

/** A run that was let in. `finish` must be called: it runs it, and gives it as stored. */
export interface Admitted extends Pick<RunRecord, 'runId' | 'conversationId'> {
  finish: (onText?: OnText) => Promise<RunRecord>;
  /** For when the client leaves. Unset if the run is to go on all the same. */
  stop?: () => void;
}

export interface StartOptions {
  idempotencyKey?: string;
  /** The caller learns the run's id before it ends. */
  isWatched?: boolean;
  /** The caller keeps the conversation itself, and these are its earlier turns. */
  turns?: Turn[];
}

/** The failures that are about a file alone, and tell nothing of the flow or the server. */
const unreadableFile =
  /^(model\.(badPicture|hugePicture|unreadFile|notUtf8|longScan)|documents\.(unsupported|tooLarge|encoding|scanned|password|damaged|blank|unpacksTooLarge|tooSlow))$/;

type Stored = RunRecord & { trace: string };

/** A flow being served: what every route does to its runs, with no word of HTTP but the statuses of refusals. */
export class Service {
  readonly limits: Limits;
  readonly archive: Archive;
  readonly conversations: Conversations;
  readonly allowance: Allowance;
  readonly collector: Collector | undefined;
  readonly clean: Clean;
  readonly hostFor: (trace: Trace) => Host;
  readonly log: (line: string) => void;
  /** Stores the flow's file for its runs' traces, which also shows that the store can be written to. */
  readonly ready: () => Promise<unknown>;
  isClosing = false;
  isAbandoned = false;
  private readonly flowKey: string;
  /** Asking the system for it would take a sixth of a quick run's time. */
  private readonly region = localRegion();
  private jobs = 0;
  private readonly onIdle: (() => void)[] = [];

  constructor(
    readonly program: Program,
    readonly options: HandlerOptions,
  ) {
    checkSetup(program, options);
    const store = options.store ?? openStore(`${stateFolder()}/store`);
    this.limits = limitsOf(options);
    this.archive = new Archive(store, program.main.flow.id, this.limits);
    this.conversations = new Conversations(this.archive);
    this.allowance = new Allowance(this.archive, this.limits);
    this.clean = secretCleaner(options);
    this.log = (line) => options.log?.(this.clean(line));
    this.collector = options.otlp && new Collector(options.otlp, this.clean, this.log);
    this.hostFor = servedHosts(
      program,
      { ...withModelRequests(options, this.limits.modelRequests), store },
      this.archive.files,
    );
    const flows = program.file.flows.map(({ tests: _tests, evaluation: _evaluation, ...flow }) => flow);
    const file = { format: 'tabloom', version: program.file.version, flows } as unknown as Json;
    this.flowKey = keyOf(file);
    this.ready = onDemand(() => store.set('flows', this.flowKey, file));
  }

  async start(
    order: Order,
    { visitor }: Caller,
    { idempotencyKey, isWatched, turns }: StartOptions = {},
  ): Promise<Admitted> {
    await this.ready();
    const { inputs, message, files } = order;
    const isKept = message !== undefined && !turns;
    const now = Date.now();
    const sent = [...(files ?? []), ...filesGiven(this.program.main.fields, inputs)];
    // prettier-ignore
    const record: RunRecord = {
      runId: newId(24), status: 'running', output: {}, error: null, usage: null, waiting: [], round: 0, answered: [],
      conversationId: isKept ? (order.conversationId ?? newId(24)) : null, visitor, userId: order.userId,
      asked: this.clean(message ?? Object.values(inputs).map(toText).join(' · ')).slice(0, 160),
      startedAt: now, updatedAt: now, flow: this.flowKey, sent: sent.length > 0 ? sent : undefined,
    };
    const { runId, conversationId } = record;
    const job = this.newJob(record);
    const key = idempotencyKey && keyOf('key', visitor, idempotencyKey);
    let hasKey = false;
    try {
      // A run that reaches nothing outside, and that nobody can ask about meanwhile, is stored only once it has ended.
      if (key || isKept || isWatched || needyNodes(this.program).length > 0) await job.mark();
      if (key) {
        const asked = keyOf(canonical(order));
        const held = await this.archive.claims.claim(key, `${runId} ${asked}`, true);
        if (held !== undefined) {
          const earlier = await this.follow(held, asked, key);
          await job.drop(true);
          return earlier;
        }
        hasKey = true;
      }
      if (conversationId !== null && message !== undefined) {
        const found = order.conversationId ? await this.conversations.read(visitor, conversationId) : undefined;
        // The owner may name a new conversation, such as after a thread of another system.
        if (order.conversationId && !found && visitor !== undefined)
          throw new Refusal(404, errors.noConversation(), 'conversationId');
        const earlier = found ?? { id: conversationId, turns: [] };
        if (order.conversationId) await this.conversations.claimTurn(visitor, earlier, runId);
        record.userId ??= found?.userId;
        await this.conversations.begin(record, earlier, { message, files });
        turns = earlier.turns;
      }
    } catch (error) {
      if (key && hasKey) await this.archive.claims.delete(key).catch(() => undefined);
      await job.drop(true);
      throw error;
    }
    const { userId } = record;
    const conversation = turns || userId ? { id: conversationId ?? runId, userId, turns: turns ?? [] } : undefined;
    return {
      runId,
      conversationId,
      finish: (onText) => job.run({ inputs, message, files, conversation, region: this.region }, onText),
      stop: key ? undefined : () => job.stop(),
    };
  }

  /** Goes on with a waiting run. `mayApprove` is for the owner in person. */
  async answer(runId: string, given: JsonObject, caller: Caller, mayApprove: boolean): Promise<Admitted> {
    const ids = Object.keys(given);
    for (;;) {
      const { trace: _trace, ...record } = await this.find(runId, caller);
      const waitingAs = (id: string): RunRecord['waiting'][number] | undefined =>
        record.waiting.find(
          (each, index) =>
            id === each.id || id === (needsOwner(record, each) ? pendingId(index) : questionId(runId, each.id)),
        );
      const isAnswered = (id: string): boolean =>
        record.answered.some((each) => id === each || id === questionId(runId, each));
      if (record.status !== 'waiting' && (record.status !== 'running' || ids.some(isAnswered)))
        throw new Refusal(409, errors.answered());
      // Another of its questions has just been answered. This one waits again when that stretch ends.
      if (record.status === 'running') {
        await this.untilSettled(runId);
        continue;
      }
      const answers: [string, Json][] = [];
      for (const [id, answer] of Object.entries(given)) {
        const waiting = waitingAs(id);
        if (!waiting && isAnswered(id)) throw new Refusal(409, errors.answered());
        const shown = this.waitingFor(record, caller)
          .map((each) => each.id)
          .join(', ');
        if (!waiting) throw new Refusal(400, checkpointErrors.unknownId({ id, ids: shown }), id);
        if (needsOwner(record, waiting) && !mayApprove) throw new Refusal(403, errors.ownerApproves(), id);
        const taken = await readAnswer({ ...waiting, id }, answer, this.archive.files);
        answers.push([waiting.id, taken]);
        // The exchanges are shown to the run's visitor.
        if (waiting.type !== 'question' || needsOwner(record, waiting)) continue;
        const earlier = record.exchanges?.filter((each) => each.id !== waiting.id) ?? [];
        record.exchanges = [...earlier, { id: waiting.id, question: waiting.question, answer: this.clean(taken) }];
        record.sent = [...(record.sent ?? []), ...filesGiven(waiting.fields, objectOf(taken))];
      }
      let goOn;
      try {
        goOn = readAnswers(this.program, record.checkpoint, Object.fromEntries(answers));
      } catch (error) {
        throw error instanceof FlowError ? new Refusal(409, error.failure) : error;
      }
      const job = await this.claimRound(
        record,
        answers.map(([id]) => id),
      );
      if (job)
        return { runId, conversationId: record.conversationId, finish: (onText) => job.run(goOn.start, onText, goOn) };
    }
  }

  /** Stops a run in whichever process it runs, or gives up one that waits. */
  async stop(runId: string, caller: Caller): Promise<RunRecord> {
    for (;;) {
      const { trace, ...record } = await this.find(runId, caller);
      if (record.status === 'running' && record.holder) {
        await this.archive.presence.stop(record.holder);
        await this.untilSettled(runId);
      } else if (record.status === 'waiting') {
        const job = await this.claimRound(record, []);
        const cancelled = {
          status: 'cancelled',
          waiting: [],
          error: null,
          checkpoint: undefined,
        } satisfies Partial<RunRecord>;
        if (job) return job.finish({ ...record, ...cancelled, round: record.round + 1 }, trace);
      } else return record;
    }
  }

  /** Deletes a conversation. Its open turn is stopped, or an approval would go on waiting for a result that nobody reads. */
  async forget(conversation: KeptConversation, caller: Caller): Promise<void> {
    const last = conversation.turns.at(-1);
    if (last && isOpen(last)) await this.stop(last.runId, caller);
    await this.conversations.delete(caller.visitor, conversation);
  }

  /** Another visitor's run is answered like one that does not exist. */
  async find(runId: string, { visitor }: Caller): Promise<Stored> {
    const record = await this.archive.read(runId);
    if (!record || (visitor !== undefined && record.visitor !== visitor)) throw new Refusal(404, errors.noRun());
    return record;
  }

  /** A run as this caller may see it. */
  async resultOf(record: RunRecord, caller: Caller): Promise<ServedResult> {
    const { runId, status, answer, draft, conversationId, files } = record;
    const output = await withBase64(this.archive.files, record.output, files);
    const isOwner = caller.visitor === undefined;
    return {
      runId,
      status,
      output,
      answer,
      draft,
      sources: isOwner ? record.sources : withoutQueries(record.sources),
      error: isOwner ? record.error : errorForVisitor(record),
      usage: isOwner ? record.usage : null,
      conversationId,
      waiting: this.waitingFor(record, caller),
      exchanges: exchangesOf(record),
    };
  }

  /** The run with its flow as it was, in the form that the editor imports. */
  async download(runId: string): Promise<string> {
    const { trace, flow } = await this.find(runId, {});
    const file = (await this.archive.store.get('flows', flow)) as FlowFile | undefined;
    if (!trace || !file) throw new Refusal(404, errors.noTrace());
    const { runFileText } = await import('../runtime/runs/run-file.ts');
    const run = readTrace(runId, trace, file);
    const { text } = await serializeRun(run, this.program.main, this.clean);
    return runFileText(runId, text, await packFiles(this.archive.files, run.recording));
  }

  /** No message, input or error text, since those are people's data. */
  logRun({ runId, status, usage, error, visitor }: RunRecord, durationMs: number): void {
    const parts = [new Date().toISOString(), `run=${runId}`, `status=${status}`, `ms=${durationMs}`];
    if (usage) parts.push(`tokens=${usage.total_tokens}`);
    if (visitor) parts.push(`visitor=${visitor}`);
    if (error) parts.push(`error=${error.code}`, `node=${JSON.stringify(error.nodeId ?? null)}`);
    this.options.log?.(parts.join(' '));
  }

  /** Takes no more runs, and resolves when those under way are stored. With `now`, it stops them. */
  async close(now = false): Promise<void> {
    this.isClosing = true;
    this.isAbandoned ||= now;
    if (now) this.archive.presence.stopAll();
    if (this.jobs > 0) await new Promise<void>((resolve) => this.onIdle.push(resolve));
    await this.collector?.flush();
  }

  /** What to answer for an error that a route let through. Only the log learns what an unexpected one was. */
  refusalFor(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    const { code, message } = toFailure(error);
    this.log(message);
    return code === 'store.failed' ? new Refusal(503, errors.unavailable()) : new Refusal(500, errors.internal());
  }

  /** A waiting item's own id names its node and tool, which is not a visitor's to know. */
  private waitingFor(record: RunRecord, { visitor }: Caller): ServedWaiting[] {
    if (visitor === undefined) return record.waiting;
    return record.waiting.map((each, index) => {
      if (each.type === 'approval' || needsOwner(record, each)) return { id: pendingId(index), type: 'approval' };
      const { span: _span, ...question } = each;
      return { ...question, id: questionId(record.runId, each.id) };
    });
  }

  private newJob(record: RunRecord): Job {
    if (this.isClosing) throw new Refusal(503, errors.closing());
    if (this.jobs >= this.limits.runs) throw new Refusal(503, errors.busy());
    this.jobs++;
    return new Job(this, record, () => {
      if (--this.jobs === 0) for (const resolve of this.onIdle.splice(0)) resolve();
    });
  }

  /** Spends a waiting run's checkpoint. Undefined if another request, in any process, was first. */
  private async claimRound(record: RunRecord, ids: string[]): Promise<Job | undefined> {
    const answered = [...record.answered, ...ids];
    const job = this.newJob({ ...record, round: record.round + 1, answered, updatedAt: Date.now() });
    let isWon = false;
    try {
      await this.archive.presence.announce();
      const claim: RoundClaim = { holder: job.holder, ids };
      if ((await this.archive.claims.claim(roundKey(record), JSON.stringify(claim), true)) !== undefined)
        return undefined;
      await job.mark();
      isWon = true;
      return job;
    } finally {
      if (!isWon) await job.drop(false);
    }
  }

  /** The run that an earlier request with the same Idempotency-Key began. */
  private async follow(held: string, asked: string, key: string): Promise<Admitted> {
    const [runId = '', earlier] = held.split(' ');
    if (earlier !== asked) throw new Refusal(422, errors.keyReused(), 'Idempotency-Key');
    const gone = async (): Promise<never> => {
      // A request that is refused gives its key back.
      const isSpent = (await this.archive.claims.get(key)) === held;
      throw isSpent ? new Refusal(410, errors.keySpent({ runId })) : new Refusal(503, errors.busy());
    };
    const { conversationId } = (await this.archive.read(runId)) ?? (await gone());
    return { runId, conversationId, finish: async () => (await this.untilSettled(runId)) ?? gone() };
  }

  private async untilSettled(runId: string): Promise<RunRecord | undefined> {
    for (let ms = 5; ; ms = Math.min(ms * 2, 500)) {
      const record = await this.archive.read(runId);
      if (record?.status !== 'running') return record;
      if (this.isAbandoned) throw new Refusal(503, errors.closing());
      await sleep(ms);
    }
  }
}

const pendingId = (index: number): string => `approval-${index + 1}`;
const questionId = (runId: string, id: string): string => `question-${keyOf(runId, id).slice(0, 12)}`;

/** Only file fields count. Any other value may be made to look like a file, with the id of somebody else's. */
function filesGiven(fields: readonly Field[], values: JsonObject): FileValue[] {
  return filesIn(fields.filter(takesFiles).map(({ name }) => own(values, name)));
}

/** A visitor is told of a spent allowance, and of a fault in a file of their own, which only they can mend. */
function errorForVisitor({ runId, error, sent = [] }: RunRecord): ServedResult['error'] {
  if (!error) return null;
  const { code, values, message } = error;
  if (code === 'model.noPictures' && sent.some(isPicture)) return errors.noPictures();
  const isOwnFile = unreadableFile.test(code) && sent.some(({ name }) => name === values.file);
  return isOwnFile || code === errors.tokensSpent().code ? { code, values, message } : errors.hidden({ runId });
}

/** A search's words are a tool call's arguments. */
export function withoutQueries(sources: ServedResult['sources']): ServedResult['sources'] {
  return sources?.map(({ query: _query, ...source }) => source);
}
