import { createStore, type StoreApi } from 'zustand/vanilla';
import { toFailure, type Failure } from '../core/failure.ts';
import { filesIn, type FileValue } from '../core/files/file.ts';
import { objectOf, tryParseJson, type Json, type JsonObject } from '../core/json.ts';
import { newId } from '../core/new-id.ts';
import type { ServedResult, ServedStatus, ServedWaiting } from '../runtime/app/wire.ts';
import { createPreference, tryStorage } from '../storage/preferences.ts';
import type { Backend, Listener, Sending } from './backend.ts';

/** A turn of the chat, or the form's run, as it is shown. */
export interface ShownRun extends Partial<Omit<ServedResult, 'status'>> {
  key: string;
  status: ServedStatus;
  message?: string;
  files?: FileValue[];
  /** Stop was pressed before the run's id was known. */
  isStopping?: boolean;
}

interface SessionState {
  /** Undefined while they load. */
  runs: ShownRun[] | undefined;
  /** Why the last thing that the user asked for was not done. */
  refusal?: Failure;
  /** What is typed and not sent. It is kept here because a change of language draws the page anew. */
  text: string;
  attachments: FileValue[];
  inputs: JsonObject;
}

const pollMs = 3000;

/** A run is no longer there, as opposed to out of reach for now. */
const isGone = ({ code }: Failure): boolean => code === 'player.gone';

/** Whether it may change without the user doing anything. */
function goesOnElsewhere({ status, waiting }: ShownRun): boolean {
  return status === 'running' || (status === 'waiting' && !waiting?.every(({ type }) => type === 'question'));
}

/** What the page has open: a conversation, or the form's latest run. It comes back after a reload. */
export class Session {
  readonly store = createStore<SessionState>(() => ({ runs: undefined, text: '', attachments: [], inputs: {} }));
  /** The id of that conversation or run. */
  readonly opened: StoreApi<string | null>;
  /** What leaves the stream of each run that this page follows, by key. */
  private readonly streams = new Map<string, AbortController>();
  /** Counts what has been opened, so that a late reply about an earlier one is ignored. */
  private visit = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly backend: Backend) {
    this.opened = createPreference<string | null>(`app.${backend.app.id}`, null);
    void this.keepInputs(this.open(this.opened.getState()));
  }

  /** With null, a new conversation. A run under way goes on, and is there when its conversation is opened again. */
  async open(id: string | null): Promise<void> {
    const visit = ++this.visit;
    this.opened.setState(id, true);
    this.store.setState({ runs: id ? undefined : [], refusal: undefined });
    if (!id) return;
    try {
      const runs = await this.load(id);
      if (visit === this.visit) this.store.setState({ runs });
    } catch (error) {
      if (visit !== this.visit) return;
      const failure = toFailure(error);
      this.opened.setState(null, true);
      this.store.setState({ runs: [], refusal: isGone(failure) ? undefined : failure });
    }
    this.pollSoon();
  }

  /** Sends a message, or without one runs the form. */
  async send(message?: string): Promise<void> {
    const { runs: before, inputs, attachments: files, text } = this.store.getState();
    if (!before || isBusy(before)) return;
    const { chat } = this.backend.app;
    const { visit } = this;
    const sending: Sending = chat
      ? { inputs, message, files, conversationId: this.opened.getState() ?? undefined }
      : { inputs };
    const run: ShownRun = { key: newId(), status: 'running', message, files };
    const wasTyped = text === message;
    this.store.setState({ runs: chat ? [...before, run] : [run], attachments: [], ...(wasTyped && { text: '' }) });
    if (await this.follow(run.key, (listener) => this.backend.run(sending, listener))) return;
    // Nothing ran, so the message goes back into its box.
    this.store.setState((now) => ({
      runs: visit === this.visit ? before : now.runs,
      text: wasTyped ? [text, now.text].filter(Boolean).join('\n') : now.text,
      attachments: [...files, ...now.attachments],
    }));
  }

  async answer(run: ShownRun, waiting: ServedWaiting, answer: Json): Promise<void> {
    const { key, runId, exchanges = [] } = run;
    if (!runId || this.streams.has(key)) return;
    const said = waiting.type === 'question' ? [{ question: waiting.question, answer }] : [];
    this.update(key, { status: 'running', exchanges: [...exchanges, ...said] });
    const hasRun = await this.follow(key, (listener) => this.backend.answer(runId, { [waiting.id]: answer }, listener));
    const isAskedAgain = this.find(key)?.waiting?.some(({ id }) => id === waiting.id);
    if (!hasRun || isAskedAgain) this.update(key, { exchanges });
    if (hasRun) return;
    this.update(key, { status: 'waiting' });
    await this.refresh(key, runId);
  }

  /** Stops the latest run, or gives it up if it waits. */
  async stop(): Promise<void> {
    const { key = '', runId, isStopping } = this.store.getState().runs?.at(-1) ?? {};
    // Leaving the stream would not stop the run, so this waits for its id. A second press leaves all the same.
    if (!runId && !isStopping) return this.update(key, { isStopping: true });
    try {
      if (runId) this.update(key, await this.backend.stop(runId));
    } catch (error) {
      this.store.setState({ refusal: toFailure(error) });
    }
    this.streams.get(key)?.abort();
    this.pollSoon();
  }

  /** The fields outlast a reload, or a conversation would silently go on with their defaults. */
  private async keepInputs(opening: Promise<void>): Promise<void> {
    const { app, files } = this.backend;
    const key = `tabloom.inputs.${app.id}`;
    const stored = objectOf(tryParseJson(tryStorage(() => sessionStorage.getItem(key)) ?? '{}'));
    const kept = Object.entries(stored).filter(([name]) => app.fields.some((field) => field.name === name));
    const withFiles = kept.filter(([, value]) => filesIn(value).length > 0);
    this.store.setState({ inputs: Object.fromEntries(kept.filter((entry) => !withFiles.includes(entry))) });
    this.store.subscribe(({ inputs }, before) => {
      if (inputs !== before.inputs) tryStorage(() => sessionStorage.setItem(key, JSON.stringify(inputs)));
    });

    // A file comes back only with its bytes, which a server has as part of the conversation or run that is opening.
    await opening;
    for (const [name, value] of withFiles) {
      const found = await Promise.all(filesIn(value).map(({ id }) => files.get(id).catch(() => undefined)));
      if (found.every(Boolean)) this.store.setState(({ inputs }) => ({ inputs: { [name]: value, ...inputs } }));
    }
  }

  private async load(id: string): Promise<ShownRun[]> {
    if (!this.backend.app.chat) return [{ key: id, ...(await this.backend.result(id)) }];
    const turns = await this.backend.turns(id);
    const runs = turns.map((turn): ShownRun => ({ ...turn, key: turn.runId, answer: turn.answer ?? undefined }));
    // A turn's run says why it failed or what it waits for, and holds the files that it made.
    const needsRun = (run: ShownRun): boolean =>
      run === runs.at(-1) || run.status === 'failed' || /"type": ?"file"/.test(run.answer ?? '');
    return Promise.all(
      runs.map(async (run) => {
        if (!needsRun(run)) return run;
        return { ...run, ...(await this.backend.result(run.key).catch(() => undefined)) };
      }),
    );
  }

  /** Shows a run's events and its result. False if it never began. */
  private async follow(
    key: string,
    start: (listener: Listener) => Promise<ServedResult | undefined>,
  ): Promise<boolean> {
    const abort = new AbortController();
    let hasBegun = false;
    let draft = '';
    const onEvent: Listener['onEvent'] = (event) => {
      if (event.type === 'text') draft = event.append ? draft + event.text : event.text;
      else if (this.find(key)) this.opened.setState(this.backend.app.chat ? event.conversationId : event.runId, true);
      hasBegun = true;
      this.update(key, { draft, ...(event.type === 'start' && { runId: event.runId }) });
      if (event.type === 'start' && this.find(key)?.isStopping) void this.stop();
    };
    this.streams.set(key, abort);
    this.store.setState({ refusal: undefined });
    try {
      const result = await start({ onEvent, signal: abort.signal });
      if (result && !hasBegun) onEvent({ type: 'start', runId: result.runId, conversationId: result.conversationId });
      if (result) this.update(key, result);
    } catch (error) {
      // Once a run has begun, a broken stream says nothing of how it ends. Polling finds that out.
      if (!hasBegun && !abort.signal.aborted) this.store.setState({ refusal: toFailure(error) });
    }
    this.streams.delete(key);
    this.pollSoon();
    return hasBegun;
  }

  private pollSoon(): void {
    clearTimeout(this.timer);
    const last = this.store.getState().runs?.at(-1);
    if (!last?.runId || this.streams.has(last.key) || !goesOnElsewhere(last)) return;
    const { key, runId } = last;
    this.timer = setTimeout(() => void this.refresh(key, runId), pollMs);
  }

  private async refresh(key: string, runId: string): Promise<void> {
    try {
      const result = await this.backend.result(runId);
      if (!this.streams.has(key)) this.update(key, result);
      if (this.store.getState().refusal?.code === 'player.unreachable') this.store.setState({ refusal: undefined });
    } catch (error) {
      const failure = toFailure(error);
      if (isGone(failure)) this.update(key, { status: 'failed', error: failure, waiting: [] });
      else if (this.find(key)) this.store.setState({ refusal: failure });
    }
    this.pollSoon();
  }

  private find(key: string): ShownRun | undefined {
    return this.store.getState().runs?.find((run) => run.key === key);
  }

  private update(key: string, changes: Partial<ShownRun>): void {
    this.store.setState(({ runs }) => ({ runs: runs?.map((run) => (run.key === key ? { ...run, ...changes } : run)) }));
  }
}

/** Until its latest run has ended, nothing more can be sent. */
export function isBusy(runs: readonly ShownRun[]): boolean {
  const status = runs.at(-1)?.status;
  return status === 'running' || status === 'waiting';
}
