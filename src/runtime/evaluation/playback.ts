import type { RunEvent } from '../../core/engine/events.ts';
import {
  declined,
  type ApprovalRequest,
  type EffectContext,
  type Host,
  type Question as Asked,
} from '../../core/engine/host.ts';
import { fatalError, findCause, FlowError, type Failure } from '../../core/failure.ts';
import { filesIn } from '../../core/files/file.ts';
import type { Program } from '../../core/flow/program.ts';
import { isObject, own, type Json } from '../../core/json.ts';
import { CallNames } from '../recording/call-names.ts';
import { describeCall, stepOf, succeeded, wasRefused, type Entry } from '../recording/entry.ts';
import { RepeatGuard, type Question } from '../recording/guard.ts';
import type { Playback } from '../recording/recorder.ts';
import type { Clean } from '../recording/tape.ts';
import type { KeptEntry } from './answers.ts';
import { errors } from './errors.ts';
import type { Stub } from './format.ts';

export interface Permissions {
  /** The tools and steps whose changes may really be sent. */
  send?: readonly string[];
  /** Sends a change again although an earlier try of it may have taken effect. */
  resend?: boolean;
  /** Asks models and servers anew. A change that was made is still answered from its recording. */
  fresh?: boolean;
}

interface Options extends Permissions {
  earlier: readonly KeptEntry[];
  /** The step in which the earlier run failed. A reply that was of no use there would only fail again. */
  failedStep?: string | null;
  /** The changes in the flow's saved tests. */
  ofTests: readonly Entry[];
  stubs: readonly Stub[];
  /** Fills in the case's cells, each with the type of its counterpart in `like`. */
  fill: (value: Json, like?: Json) => Json;
  /** A digest of the server and the model that would answer. */
  via: (request: { connection?: string; model?: string }) => string;
  now: Host['now'];
  clean?: Clean;
}

/** State and knowledge are read anew: they cost next to nothing, and no request shows that they have changed. */
const reusable = new Set(['model', 'http', 'mcpTools', 'code', 'moment']);

export const isRequest = ({ effect, stubbed }: KeptEntry): boolean =>
  !stubbed && (effect === 'model' || effect === 'http' || effect === 'mcpCall');

/** Whether a run failed only because a call was not let through. The replies that led to the call were sound. */
export const wasHeldBack = (failure: Failure): boolean =>
  ['noAnswer', 'inDoubt', 'noPerson', 'inStub'].some((code) => findCause(failure, `evaluation.${code}`));

/** Throws for a stub or a permission that no call could match. An MCP server's tools are not known beforehand. */
export function assertNamed(wanted: readonly string[], variants: readonly { program: Program }[]): void {
  const nodes = variants.flatMap(({ program }) => program.reachablePlans().flatMap((plan) => plan.nodes));
  if (nodes.some(({ kind }) => kind?.offers !== undefined)) return;
  const name = wanted.find((each) => !nodes.some(({ node }) => node.id === each || node.tool?.name === each));
  if (name === undefined) return;
  const names = new Set(nodes.map(({ node }) => node.tool?.name ?? node.id));
  throw new FlowError(errors.noCall({ name, names: [...names].slice(0, 30).join(', ') }));
}

/** A request to a model is compared by who answers it, whether it names the model or leaves that to its connection. */
const byVia = (entry: KeptEntry): KeptEntry =>
  entry.effect === 'model' ? { ...entry, request: { ...entry.request, model: entry.via ?? null } } : entry;

/** Answers one run of a case: from a stub, else from its earlier run, else for real if that is harmless or allowed. */
export class CasePlayback implements Playback {
  /** The requests that were not made again. */
  readonly reused: KeptEntry[] = [];
  private readonly guard: RepeatGuard;
  private readonly underWay = new Map<unknown, KeptEntry>();
  private readonly names = new CallNames();

  constructor(private readonly options: Options) {
    const { earlier, ofTests, failedStep, fresh, clean } = options;
    const reuses = (entry: KeptEntry): boolean =>
      reusable.has(entry.effect) &&
      succeeded(entry) &&
      // A recording names a file, and does not hold its bytes.
      filesIn(entry.response).length === 0 &&
      stepOf(entry.span) !== failedStep;
    this.guard = new RepeatGuard({
      earlier: [
        ...earlier.filter((entry) => !entry.stubbed && !(entry.changes && wasRefused(entry))).map(byVia),
        ...ofTests,
      ],
      reuses: fresh || earlier.length === 0 ? undefined : reuses,
      incomplete: true,
      ask: async (question) => this.permit(question),
      clean,
    });
  }

  /** The changes that earlier runs of the case sent, which a later one must still know of. */
  unused(): KeptEntry[] {
    return this.guard.unused().filter((entry) => entry.changes && !this.options.ofTests.includes(entry));
  }

  around(real: Host): Host {
    return this.guard.around(real);
  }

  async answer(call: KeptEntry, context: EffectContext): Promise<KeptEntry | undefined> {
    const { effect, span } = call;
    const names = this.names.of(span);
    const [name = ''] = names;
    const stub = names.map((each) => this.options.stubs.find((it) => it.name === each)).find(Boolean);
    const isAllowed = this.isAllowed(call);
    if (effect === 'approve') {
      // What the tool then sends is held back like any change. One that declares no effect may have any.
      if (isAllowed || (call.request as ApprovalRequest).effect || stub)
        return { ...call, response: { approved: true }, stubbed: true };
      throw fatalError(errors.noAnswer({ name }));
    }
    if (effect === 'ask') {
      if (!stub) throw fatalError(errors.noPerson({ name }));
      return { ...call, response: this.answerFrom(stub, call.request as unknown as Asked), stubbed: true };
    }
    if (stub && !isAllowed && (effect === 'http' || effect === 'mcpCall')) {
      const [result, status] = [this.options.fill(stub.result), stub.status ?? 200];
      return { ...call, response: effect === 'http' ? { status, headers: {}, body: result } : result, stubbed: true };
    }

    if (effect === 'model') call.via = this.options.via(call.request);
    const found: KeptEntry | undefined = await this.guard.answer(byVia(call), context);
    const entry = found && effect === 'model' ? { ...found, request: call.request } : found;
    if (entry && isRequest(entry)) this.reused.push(entry);
    if (entry || !isRequest(call)) return entry;
    call.from = this.options.now();
    this.underWay.set(call.request, call);
    return undefined;
  }

  /** Give it each event of the run. */
  note(event: RunEvent): void {
    this.names.note(event);
    const call = event.type === 'response' && this.underWay.get(event.request);
    if (call) call.to = event.at;
  }

  /** How long the reused requests took when they were made. Time in which several were under way counts once. */
  savedMs(): number {
    let [total, end] = [0, 0];
    for (const { from = 0, to = from } of this.reused.toSorted((a, b) => (a.from ?? 0) - (b.from ?? 0))) {
      total += Math.max(0, to - Math.max(from, end));
      end = Math.max(end, to);
    }
    return total;
  }

  /** A question with one field takes its value alone too. */
  private answerFrom({ name, result }: Stub, { fields, problem, from }: Asked): Json {
    // A person who is asked again can correct the answer. A stub would repeat it for ever.
    if (problem) throw fatalError(errors.inStub({ name, cause: problem }));
    const [only, another] = fields;
    const isBare = only && !another && !isObject(this.options.fill(result)) && !(from && result === declined);
    const like = fields.flatMap((field) => {
      const sample = own<Json>({ number: 0, boolean: false }, field.type);
      return sample === undefined ? [] : [[field.name, sample] as const];
    });
    return this.options.fill(isBare ? { [only.name]: result } : result, Object.fromEntries(like));
  }

  private isAllowed({ span }: Entry): boolean {
    return this.names.covers(this.options.send ?? [], span);
  }

  private permit({ call, reason, earlier }: Question): 'send' {
    if (!this.isAllowed(call)) throw fatalError(errors.noAnswer({ name: this.names.of(call.span)[0] ?? '' }));
    const isInDoubt = reason === 'doubtful' || (earlier !== undefined && !succeeded(earlier));
    if (isInDoubt && !this.options.resend) throw fatalError(errors.inDoubt({ call: describeCall(call) }));
    return 'send';
  }
}
