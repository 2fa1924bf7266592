import { afterInterruption, type Turn } from '../../core/agent/conversation.ts';
import { FlowError } from '../../core/failure.ts';
import { filesIn } from '../../core/files/file.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { own, type JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { titleOf } from '../../runtime/app.ts';
import type { Exchange, ServedResult } from '../../runtime/app/wire.ts';
import type { Start } from '../../runtime/recording/entry.ts';
import type { AppRun, AppStore } from '../../storage/apps.ts';
import { holding } from '../../workspace/runs/locks.ts';
import type { Backend, Listener } from '../backend.ts';
import { errors } from '../errors.ts';

/** Runs to the end or the next wait, and gives what is to be stored then. */
export type Work = (ids: Pick<ServedResult, 'runId' | 'conversationId'>, listener: Listener) => Promise<Ending>;
export type Ending = Pick<AppRun, 'result' | 'turn' | 'kept'>;

/** The engine's part, which loads with the first run. Each asks its questions first: undefined means that the user backed out. */
export interface Runner {
  begin(start: Start): Promise<Work | undefined>;
  goOn(kept: { checkpoint: JsonObject; file: FlowFile }, answers: JsonObject): Promise<Work | undefined>;
}

/** An app in a browser has one user. */
const userId = 'user';

const lockOf = (runId: string): string => `tabloom-app-run-${runId}`;
const isOpen = ({ result: { status } }: AppRun): boolean => status === 'running' || status === 'waiting';

function withStatus(run: AppRun, status: ServedResult['status']): AppRun {
  return { ...run, kept: undefined, result: { ...run.result, status, waiting: [] } };
}

function turnOf({ turn, message = '', files, result }: AppRun): Turn {
  if (!turn) return { message, ...(files?.length && { files }), answer: null, memory: {} };
  return result.status === 'interrupted' ? { ...turn, memory: afterInterruption(turn.memory) } : turn;
}

/** Adds the questions that were answered, but not one that is asked again. */
function exchangesAfter(before: ServedResult, answers: JsonObject, after: ServedResult): Exchange[] {
  const added = before.waiting.flatMap((each) => {
    const answer = own(answers, each.id);
    const isTaken = answer !== undefined && !after.waiting.some(({ id }) => id === each.id);
    return isTaken && each.type === 'question' ? { question: each.question, answer } : [];
  });
  return [...(before.exchanges ?? []), ...added];
}

/** Does in the browser what the server's routes do. A run is stored before it starts, and a wait is claimed once. */
export function linkBackend(store: AppStore, runner: () => Promise<Runner>): Omit<Backend, 'app' | 'Tools'> {
  const live = new Map<string, { abort: AbortController; ended: Promise<unknown> }>();

  /** A run that says it is running, while no tab holds its lock, was cut off. */
  async function current(run: AppRun): Promise<AppRun> {
    const { runId, status } = run.result;
    if (status !== 'running' || live.has(runId)) return run;
    const { held = [] } = (await navigator.locks?.query()) ?? {};
    if (held.some(({ name }) => name === lockOf(runId))) return run;
    // Read again, since it may have ended after it was first read.
    const latest = (await store.run(runId)) ?? run;
    return latest.result.status === 'running' ? withStatus(latest, 'interrupted') : latest;
  }

  async function find(runId: string): Promise<AppRun> {
    const run = await store.run(runId);
    if (!run) throw new FlowError(errors.gone());
    return current(run);
  }

  async function runsOf(conversationId: string | null): Promise<AppRun[]> {
    return Promise.all(
      (await store.runs()).filter(({ result }) => result.conversationId === conversationId).map(current),
    );
  }

  /** `claim` stores the run as running, or throws. */
  async function perform(
    run: AppRun,
    work: Work,
    listener: Listener,
    claim: () => Promise<unknown>,
    answers: JsonObject = {},
  ): Promise<ServedResult> {
    const { runId, conversationId } = run.result;
    const abort = new AbortController();
    const ended = holding(lockOf(runId), async () => {
      await claim();
      listener.onEvent({ type: 'start', runId, conversationId });
      const signal = AbortSignal.any([abort.signal, listener.signal]);
      const ending = await work({ runId, conversationId }, { ...listener, signal });
      ending.result.exchanges = exchangesAfter(run.result, answers, ending.result);
      // Its conversation may have been deleted meanwhile, and must stay so.
      await store.update(runId, (stored) => stored && { ...stored, ...ending });
      return ending.result;
    });
    live.set(runId, { abort, ended });
    return ended.finally(() => live.delete(runId));
  }

  return {
    files: store.files,
    async run({ inputs, message, files, conversationId: given }, listener) {
      const conversationId = message === undefined ? null : (given ?? newId());
      const earlier = conversationId ? await runsOf(conversationId) : [];
      if (earlier.some(isOpen)) throw new FlowError(errors.busy());
      const conversation = { id: conversationId ?? '', userId, turns: earlier.map(turnOf) };
      const work = await (await runner()).begin({ inputs, message, files, conversation });
      if (!work) return undefined;
      // A form shows only its latest run.
      if (!conversationId) await store.delete((other) => !other.result.conversationId && !isOpen(other), inputs);
      const run: AppRun = {
        at: Math.max(Date.now(), (earlier.at(-1)?.at ?? 0) + 1),
        message,
        files: conversationId ? files : filesIn(inputs),
        result: {
          runId: newId(),
          conversationId,
          status: 'running',
          output: {},
          error: null,
          usage: null,
          waiting: [],
        },
      };
      return perform(run, work, listener, () => store.update(run.result.runId, () => run));
    },
    async answer(runId, answers, listener) {
      const run = await find(runId);
      if (!run.kept) throw new FlowError(errors.taken());
      const work = await (await runner()).goOn(run.kept, answers);
      const isUnclaimed = (stored?: AppRun): stored is AppRun =>
        stored?.kept?.checkpoint.id === run.kept?.checkpoint.id;
      async function claim(): Promise<void> {
        const before = await store.update(runId, (stored) =>
          isUnclaimed(stored) ? withStatus(stored, 'running') : undefined,
        );
        if (!isUnclaimed(before)) throw new FlowError(errors.taken());
      }
      return work && perform(run, work, listener, claim, answers);
    },
    result: async (runId) => (await find(runId)).result,
    async stop(runId) {
      const running = live.get(runId);
      running?.abort.abort();
      await running?.ended.catch(() => undefined);
      await store.update(runId, (run) => run?.kept && withStatus(run, 'cancelled'));
      const { result } = await find(runId);
      if (result.status === 'running') throw new FlowError(errors.otherTab());
      return result;
    },
    async conversations() {
      const found = new Map<string, { id: string; title: string; updatedAt: number }>();
      for (const {
        at,
        message,
        files,
        result: { conversationId: id },
      } of await store.runs())
        if (id) found.set(id, { id, title: found.get(id)?.title ?? titleOf({ message, files }), updatedAt: at });
      return [...found.values()].sort((a, b) => b.updatedAt - a.updatedAt);
    },
    turns: async (id) =>
      (await runsOf(id)).map(({ message = '', files, result }) => ({
        ...result,
        message,
        files,
        answer: result.answer ?? null,
      })),
    async forget(id) {
      for (const { result } of await runsOf(id)) live.get(result.runId)?.abort.abort();
      await store.delete(({ result }) => result.conversationId === id);
    },
  };
}
