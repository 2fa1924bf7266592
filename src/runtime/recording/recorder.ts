import { ScriptError } from '../../adapters/sandbox/entropy.ts';
import { isChange, mapEffects } from '../../core/engine/changes.ts';
import type { RunEvent } from '../../core/engine/events.ts';
import type { EffectContext, EffectName, Host, ModelReply } from '../../core/engine/host.ts';
import { waitForPerson } from '../../core/engine/waiting.ts';
import { FlowError, toFailure } from '../../core/failure.ts';
import type { FileAccess } from '../../core/files/run-files.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { Draws } from './draws.ts';
import { isSettled, lineage, type Entry } from './entry.ts';
import type { Guarded } from './guard.ts';

/** Answers the calls of a run from what an earlier run recorded. */
export interface Playback {
  /** The recorded entry that answers a call. Without one, the call goes to the real Host, as `call` then stands. */
  answer: (call: Entry, context: EffectContext) => Promise<Entry | undefined>;
  /** The recorded entries that the run has not come to. The next try must still know of them. */
  unused: () => Entry[];
  /** What must still not be repeated, if the run waits and goes on later. */
  guarded?: () => Guarded;
  /** Changes the real Host, such as to skip its delays. */
  around?: (real: Host) => Host;
}

type AnyEffect = (request: Json, context: EffectContext) => Promise<Json>;

/** A Host around another, for one run. It notes every effect, and lets a playback answer first. */
export class Recorder {
  readonly host: Host;
  /** In the order they began. */
  readonly entries: Entry[];
  /** Those that got a response or an error, in the order they did. */
  readonly settled: Entry[] = [];
  /** Awaited before a call that changes something is sent, and again when it has ended. */
  onChange: (() => Promise<void> | void) | undefined;
  private readonly real: Host;
  private readonly playback: Playback | undefined;
  /** By open span: whether all the effects inside it so far came from the playback. */
  private readonly reused = new Map<string, boolean>();
  private readonly stubbedSpans = new Set<string>();
  private readonly approvalSpans = new Set<string>();
  private readonly draws = new Draws();

  constructor(real: Host, playback?: Playback, entries: Entry[] = []) {
    this.entries = entries;
    this.real = playback?.around?.(real) ?? real;
    this.playback = playback;
    this.host = mapEffects(
      this.real,
      (_effect, name) => (request, context) => this.perform(name, request as Json, context) as Promise<never>,
    );
  }

  /** Pass each event through this, so that a span whose effects were all reused ends marked as such. */
  mark(event: RunEvent): RunEvent {
    if (event.type !== 'end' || !this.playback) return event;
    const reused = this.reused.get(event.span);
    if (reused === undefined) return event;
    this.reused.delete(event.span);
    if (event.parent !== null) this.note(event.parent, reused);
    if (this.stubbedSpans.delete(event.span)) return { ...event, ending: { ...event.ending, reused, stubbed: true } };
    return reused ? { ...event, ending: { ...event.ending, reused } } : event;
  }

  private note(span: string, reused: boolean): void {
    this.reused.set(span, reused && (this.reused.get(span) ?? true));
  }

  private async perform(effect: EffectName, request: Json, context: EffectContext): Promise<Json> {
    const { span, signal } = context;
    const call: Entry = { span, effect, request: (request ?? {}) as JsonObject };
    if (effect === 'approve') this.approvalSpans.add(span);
    const needsApproval = effect === 'http' && lineage(span).some((key) => this.approvalSpans.has(key));
    if (needsApproval || isChange(effect, request)) call.changes = newId();

    const recorded = this.playback && (await this.playback.answer(call, context));
    // The playback has given it up, so even a run that was stopped meanwhile must hand it on.
    if (recorded) this.keep({ ...recorded, span });
    if (recorded?.stubbed && effect !== 'approve') this.stubbedSpans.add(span);
    signal.throwIfAborted();
    if (this.playback) this.note(span, recorded !== undefined);
    if (recorded?.waiting) return waitForPerson(request, context);
    if (recorded) return play(recorded, context);

    const drawn = call.changes && this.draws.behind(call);
    if (drawn) call.drawn = drawn;
    this.entries.push(call);
    const announce = call.changes && this.onChange;
    if (announce) await announce();
    signal.throwIfAborted();
    try {
      return (call.response = await (this.real[effect] as AnyEffect)(request && call.request, noting(call, context)));
    } catch (error) {
      if (!signal.aborted) call.error = toFailure(error);
      if (error instanceof ScriptError && error.entropy) call.request = { ...call.request, entropy: error.entropy };
      throw error;
    } finally {
      if (announce) await announce();
      this.settle(call);
    }
  }

  private keep(entry: Entry): void {
    this.entries.push(entry);
    this.settle(entry);
  }

  private settle(entry: Entry): void {
    if (isSettled(entry)) this.settled.push(entry);
    this.draws.add(entry);
  }
}

/** A context that notes in the entry each file that its effect makes. */
function noting(call: Entry, context: EffectContext): EffectContext {
  const { files } = context;
  if (!files) return context;
  const add: FileAccess['add'] = async (bytes, name) => {
    const file = await files.add(bytes, name);
    (call.files ??= []).push(file);
    return file;
  };
  return { ...context, files: Object.assign(Object.create(files) as FileAccess, { add }) };
}

function play({ effect, response, error, files: made }: Entry, { report, files }: EffectContext): Json {
  if (error) throw new FlowError(error);
  files?.admit(made);
  if (effect === 'model') {
    const { reasoning, content } = (response as ModelReply).message;
    if (reasoning) report({ type: 'reasoning', text: reasoning });
    if (content) report({ type: 'text', text: content });
  }
  return response!;
}
