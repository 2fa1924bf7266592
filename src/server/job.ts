import { setTimeout as sleep } from 'node:timers/promises';
import { answerText, type Turn } from '../core/agent/conversation.ts';
import type { RunEvent } from '../core/engine/events.ts';
import { Trace } from '../core/engine/trace.ts';
import { toFailure, type Failure } from '../core/failure.ts';
import { describeCall, type Entry, type Start } from '../runtime/recording/entry.ts';
import { prepareRun } from '../runtime/runs/request.ts';
import { sourcesOf } from '../runtime/runs/sources.ts';
import type { GoOn } from '../runtime/waiting/checkpoint.ts';
import { leftCheckpointUnused } from '../runtime/waiting/continuation.ts';
import type { RunRecord } from './archive.ts';
import { errors } from './errors.ts';
import { writeTrace } from './kept-trace.ts';
import type { Holder } from './presence.ts';
import { Refusal } from './refusal.ts';
import type { Service } from './service.ts';

/** Hears the answer as it forms. The text adds to what came before, or replaces it. */
export type OnText = (text: string, append: boolean) => void;

/** A second apart. */
const keepTries = 600;
/** A longer timer would fire at once. */
const longestTimerMs = 2 ** 31 - 1;

/** One stretch of a run in this process: from its start or an answer, until it ends or waits. */
export class Job {
  readonly holder: Holder;
  private readonly abort = new AbortController();
  private writing: Promise<unknown> | undefined;
  private changes = 0;
  private storeFault: Failure | undefined;

  /** Takes one of the process's places. Call `run` or `drop` to give it back. */
  constructor(
    private readonly service: Service,
    private record: RunRecord,
    private readonly onEnd: () => void,
  ) {
    this.holder = service.archive.presence.enter(() => this.stop());
  }

  stop(): void {
    this.abort.abort();
  }

  /** Stores the run as under way, after any earlier such write. Until then no other request can know of it. */
  mark(begun?: string[]): Promise<unknown> {
    const { archive } = this.service;
    const running: RunRecord = { ...this.record, status: 'running', waiting: [], error: null, checkpoint: undefined };
    const write = (): Promise<unknown> =>
      archive.put({ ...running, holder: this.holder, begun }, '', begun !== undefined);
    return (this.writing = (this.writing ?? archive.presence.announce()).then(write));
  }

  /** For a run that is not to begin after all. */
  async drop(isNew: boolean): Promise<void> {
    if (isNew && this.writing) await this.service.archive.close(this.record.runId).catch(() => undefined);
    this.end();
  }

  /** Resolves once the result is stored. */
  async run(start: Start, onText?: OnText, goOn?: GoOn): Promise<RunRecord> {
    const { program, clean, allowance, limits } = this.service;
    const { visitor } = this.record;
    const trace = new Trace();
    const answer = onText && answerFeed(onText);
    let kept = '';
    let turn: Turn | undefined;
    let ended: RunRecord;
    let isLate = false;
    const stopLate = (): void => {
      isLate = !this.abort.signal.aborted;
      this.stop();
    };
    const timer = setTimeout(stopLate, Math.min(limits.runSeconds * 1000, longestTimerMs));
    try {
      const own = this.service.hostFor(trace);
      const host = visitor === undefined ? own : allowance.metered(own, visitor);
      const request = { way: 'run', start, goOn, lostSecret: goOn?.lostSecret } as const;
      const prepared = prepareRun(program, request, { host, clean, ask: async () => undefined });
      const result = await prepared.start({
        signal: this.abort.signal,
        onChange: (entries) => this.noteChanges(entries),
        onEvent(event: RunEvent) {
          if (event.type === 'draft') answer?.draft(event.nodeId, event.text, event.append);
          trace.add(event);
        },
      });
      const { recording } = prepared;
      const { status, output, error, usage, files, checkpoint, waiting = [] } = result;
      const said = status === 'succeeded' && start.message !== undefined;
      const sources = sourcesOf(trace);
      ended = {
        ...this.record,
        status,
        output,
        usage,
        files,
        checkpoint,
        error: clean(error),
        waiting: clean(waiting),
        answer: said ? answerText(output, program.main.flow, program.kinds) : undefined,
        draft: (status !== 'succeeded' && answer?.shown()) || undefined,
        sources: sources.length > 0 ? sources : undefined,
      };
      if (this.storeFault) ended = { ...ended, status: 'failed', error: this.storeFault, waiting: [] };
      else if (isLate && status === 'cancelled')
        ended = { ...ended, status: 'failed', error: errors.tooLong({ seconds: limits.runSeconds }) };
      else if (goOn && leftCheckpointUnused(goOn, error, recording.entries)) {
        const answered = this.record.answered.filter((id) => !goOn.answers.has(id));
        ended = { ...this.record, status: 'waiting', error: ended.error, answered };
      }
      if (ended.answer !== undefined) answer?.whole(ended.answer);
      turn = result.conversation?.turns.at(-1);
      this.service.collector?.add(trace, ended.conversationId);
      kept = await writeTrace({ trace, recording, result }, program.main, clean);
    } catch (error) {
      ended = { ...this.record, status: 'failed', error: clean(toFailure(error)), waiting: [], checkpoint: undefined };
    }
    clearTimeout(timer);
    return this.finish(ended, kept, turn);
  }

  /** Stores how the run ended. If the store is away, the caller is told so, and this goes on trying. */
  async finish(ended: RunRecord, trace: string, turn?: Turn): Promise<RunRecord> {
    const { archive, conversations } = this.service;
    const record = { ...ended, updatedAt: Date.now() };
    const isWaiting = record.status === 'waiting';
    const keep = async (): Promise<void> => {
      if (record.conversationId !== null) await conversations.settle(record, turn);
      await archive.put(record, trace, isWaiting || this.changes > 0);
      if (!isWaiting && (this.writing || record.round > 0)) await archive.close(record.runId);
      this.end();
    };
    this.service.logRun(record, record.updatedAt - this.record.updatedAt);
    await this.writing?.catch(() => undefined);
    try {
      await keep();
      return record;
    } catch (error) {
      this.service.log(toFailure(error).message);
      if (this.writing) void this.keepTrying(keep);
      else this.end();
      throw new Refusal(503, this.writing ? errors.notKept({ runId: record.runId }) : errors.unavailable());
    }
  }

  private async keepTrying(keep: () => Promise<void>): Promise<void> {
    for (let tries = 0; tries < keepTries && !this.service.isAbandoned; tries++) {
      await sleep(1000);
      if (
        await keep().then(
          () => true,
          () => false,
        )
      )
        return;
    }
    this.end();
  }

  /** A change is in the store before it is sent. Were that to fail, a node's `onError` could carry on, so the run stops. */
  private async noteChanges(entries: readonly Entry[]): Promise<void> {
    const changes = entries.filter((entry) => entry.changes);
    if (this.abort.signal.aborted) return;
    const isNew = changes.length > this.changes;
    this.changes = changes.length;
    const stored = isNew ? this.mark(this.service.clean([...new Set(changes.map(describeCall))])) : this.writing;
    await stored?.catch((error: unknown) => {
      this.storeFault = toFailure(error);
      this.stop();
    });
  }

  private end(): void {
    this.service.archive.presence.leave(this.holder);
    this.onEnd();
  }
}

/** Joins the drafts of the ending nodes into one text, and appends to it wherever that says the same. */
function answerFeed(onText: OnText): {
  draft: (nodeId: string, text: string, append: boolean) => void;
  whole: (text: string) => void;
  shown: () => string;
} {
  const drafts = new Map<string, string>();
  let shown = '';
  function whole(text: string): void {
    const append = text.startsWith(shown);
    if (text !== shown) onText(append ? text.slice(shown.length) : text, append);
    shown = text;
  }
  function draft(nodeId: string, text: string, append: boolean): void {
    drafts.set(nodeId, (append ? (drafts.get(nodeId) ?? '') : '') + text);
    if (!append || drafts.size > 1) return whole([...drafts.values()].filter(Boolean).join('\n\n'));
    shown += text;
    onText(text, true);
  }
  return { draft, whole, shown: () => shown };
}
