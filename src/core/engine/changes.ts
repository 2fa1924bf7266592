import { FlowError, toFailure } from '../failure.ts';
import { canonical } from '../json.ts';
import { errors } from './errors.ts';
import {
  isUnsent,
  type Approval,
  type Effect,
  type EffectName,
  type Host,
  type HttpRequest,
  type HttpResponse,
} from './host.ts';
import type { StateRequest } from './state.ts';

/** Whatever an MCP server says of a tool is a hint, not a promise, so every call counts. */
export function isChange(effect: EffectName, request: unknown): boolean {
  const isRead = (): boolean => ['GET', 'HEAD', 'OPTIONS'].includes((request as HttpRequest).method);
  return effect === 'mcpCall' || (effect === 'http' && !isRead());
}

/** A retry writes state again, so that later reads agree with it. It must not write something else, or it could count twice. */
export function writesState(effect: EffectName, request: unknown): boolean {
  return effect === 'state' && (request as StateRequest).value !== undefined;
}

/** A Host with each effect wrapped. Every run makes some, so it does without a spread, which is slow in Node 20. */
export function mapEffects(
  host: Host,
  wrap: (effect: Effect<EffectName>, name: EffectName) => Effect<EffectName>,
): Host {
  const mapped: Record<string, unknown> = Object.assign({}, host);
  for (const name in host)
    if (name !== 'now' && name !== 'sleep' && name !== 'files')
      mapped[name] = wrap(mapped[name] as Effect<EffectName>, name as EffectName);
  return mapped as Host;
}

export type Send = (signal: AbortSignal) => Promise<unknown>;

/** A call that changes something, or a question to approve one. */
export interface Change {
  effect: EffectName;
  request: unknown;
  /** The node that makes it, and which loop item: the same in every try. */
  place: string;
  node: string;
  /** It may be sent again although it may have taken effect. */
  unsafe: boolean;
}

interface Entry {
  place: string;
  request: string;
  outcome: Promise<unknown>;
  /** Whether the change took effect or may have. False once it is known that it may be sent again. */
  stands: boolean;
}

/**
 * The changes made by all the tries of one retried node. When a later try comes to the same change, it gets the
 * earlier outcome and nothing is sent, so that a retry never pays or posts twice.
 */
export class Ledger {
  /** Rejects when a try makes a different change. That fails the retried node, whatever `onError` says inside it. */
  readonly broken: Promise<never>;
  private reject!: (error: FlowError) => void;
  private refusal: FlowError | undefined;
  private readonly entries: Entry[] = [];
  private readonly tries: Unclaimed[] = [];
  /** Changes whose try has ended. They run on, as cancelling one would leave it unknown whether it took effect. */
  private abandoned: AbortController[] | undefined = [];

  /** `statuses` are those that the author counts as failures, however low. */
  constructor(private readonly statuses: readonly number[] = []) {
    this.broken = new Promise((_resolve, reject) => (this.reject = reject));
    this.broken.catch(() => {});
  }

  /** Begins a try. Its changes go through the result, even those of a subflow that outlasts the try. */
  nextTry(): (change: Change, send: Send) => Send {
    const unclaimed = new Unclaimed(this.entries);
    this.tries.push(unclaimed);
    return (change, send) => (signal) => this.perform(change, send, signal, unclaimed);
  }

  /** There will be no further try. */
  close(): void {
    for (const controller of this.abandoned ?? []) controller.abort();
    this.abandoned = undefined;
  }

  private async perform(change: Change, send: Send, signal: AbortSignal, unclaimed: Unclaimed): Promise<unknown> {
    const { effect, node } = change;
    const place = `${effect} ${change.place}`;
    const request = canonical([effect, change.request]);
    const earlier = unclaimed.claim(place, request);
    // What is still under way from an earlier try must end before it is known whether it stands.
    const others = earlier ? [earlier] : effect === 'approve' ? [] : unclaimed.at(place);
    if (others.length > 0) await Promise.allSettled(others.map(({ outcome }) => outcome));
    signal.throwIfAborted();
    if (earlier?.stands && effect !== 'state') return unclaimed.outcomeOf(earlier);
    if (!earlier && effect !== 'approve' && unclaimed.at(place).some(({ stands }) => stands))
      this.reject((this.refusal ??= new FlowError(errors.differentChange({ node }))));
    if (this.refusal) throw this.refusal;

    const entry = earlier ?? ({ place, request } as Entry);
    entry.stands = true;
    entry.outcome = this.watch(change, entry, send(effect === 'approve' ? signal : this.signalBeyondTry(signal)));
    if (!earlier) {
      this.entries.push(entry);
      for (const other of this.tries) if (other !== unclaimed) other.add(entry);
    }
    return unclaimed.outcomeOf(entry);
  }

  private async watch({ effect, unsafe }: Change, entry: Entry, sent: Promise<unknown>): Promise<unknown> {
    try {
      const response = await sent;
      const { status, approved } = (response ?? {}) as HttpResponse & Approval;
      if (effect === 'http') entry.stands = status < 400 && !this.statuses.includes(status);
      if (effect === 'approve') entry.stands = approved;
      return response;
    } catch (error) {
      const cause = toFailure(error);
      const refused = isUnsent(cause) || /^mcpClient\.(tool|unauthorized|server)$/.test(cause.code);
      entry.stands = effect !== 'approve' && effect !== 'state' && !unsafe && !refused;
      const isNew = entry.stands && cause.code !== 'run.notResent' && !(error instanceof FlowError && error.fatal);
      throw isNew ? new FlowError(errors.notResent({ cause })) : error;
    }
  }

  private signalBeyondTry(signal: AbortSignal): AbortSignal {
    const controller = new AbortController();
    signal.addEventListener('abort', () => (this.abandoned ? this.abandoned.push(controller) : controller.abort()));
    return controller.signal;
  }
}

/** The entries of other tries that one try has not come to. Each answers once, so a change made twice needs two. */
class Unclaimed {
  private readonly byPlace = new Map<string, Set<Entry>>();
  private readonly byRequest = new Map<string, Set<Entry>>();

  constructor(entries: readonly Entry[]) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: Entry): void {
    this.byPlace.set(entry.place, (this.byPlace.get(entry.place) ?? new Set()).add(entry));
    this.byRequest.set(entry.request, (this.byRequest.get(entry.request) ?? new Set()).add(entry));
  }

  at(place: string): Entry[] {
    return [...(this.byPlace.get(place) ?? [])];
  }

  /** One that failed can be claimed again: before this try repeats it, another that is still running may have. */
  async outcomeOf(entry: Entry): Promise<unknown> {
    const { outcome } = entry;
    try {
      return await outcome;
    } finally {
      if (!entry.stands || entry.outcome !== outcome) this.add(entry);
    }
  }

  /** One from elsewhere will do, since a loop's items may come in another order. */
  claim(place: string, request: string): Entry | undefined {
    const here = this.at(place).filter((entry) => entry.request === request);
    const [elsewhere] = this.byRequest.get(request) ?? [];
    const entry = here.find(({ stands }) => stands) ?? here[0] ?? elsewhere;
    if (entry) for (const set of [this.byPlace.get(entry.place), this.byRequest.get(request)]) set?.delete(entry);
    return entry;
  }
}
