import type { Message, Usage } from '../agent/message.ts';
import { fatalError, type Failure } from '../failure.ts';
import type { Json, JsonObject } from '../json.ts';
import { limits } from '../limits.ts';
import { errors } from './errors.ts';
import type { Ending, RunEvent, Subject } from './events.ts';
import type { Advance, EffectName, Effects, Log } from './host.ts';

export type Exchange = {
  [Name in EffectName]: {
    effect: Name;
    request: Effects[Name]['request'];
    /** Unset while it is under way, and if it failed. */
    response?: Effects[Name]['response'];
    /** The body exactly as it went to a provider. */
    sent?: { url: string; body: Json; provider?: string };
  };
}[EffectName];

/** All that is known of a span. Plain data, which IndexedDB can store. */
export interface SpanRecord {
  key: string;
  parent: string | null;
  children: string[];
  subject: Subject;
  /** It belongs to the main flow, not to a subflow. */
  inMain: boolean;
  startedAt: number;
  firstTokenAt?: number;
  /** These three are unset while it runs. */
  endedAt?: number;
  ending?: Ending;
  usage?: Usage | null;
  inputs?: JsonObject;
  text: string;
  reasoning: string;
  exchanges: Exchange[];
  logs: Log[];
  waits: { at: number; ms: number; attempt: number; cause: Failure }[];
  warnings: Failure[];
  progress?: { unit: 'items' | 'iterations' | 'rounds'; done: number; total: number };
  /** The latest word from a server on a call that takes time. */
  advance?: Advance;
  trimmed?: Message[];
}

/** Such as `3/10 Indexing`. */
export function describeAdvance({ done, total, message = '' }: Advance): string {
  const short = (number: number): number => Number(number.toFixed(2));
  return `${short(done)}${total === undefined ? '' : `/${short(total)}`} ${message}`.trim();
}

const isFailedItem = ({ subject, ending }: SpanRecord): boolean =>
  subject.role === 'item' && ending?.status === 'failed';

/** The same for all items of one try of one loop. */
const passOf = ({ key }: SpanRecord): string => key.replace(/\d+(?=(~\d+)?$)/, '');

/** The fold of a run's events into a tree of spans. It changes in place. */
export class Trace {
  /** In the order they started. */
  readonly spans = new Map<string, SpanRecord>();
  /** For each node of the main flow, its span as a step, or else its latest call, unless an item beside that one failed. */
  readonly nodes = new Map<string, SpanRecord>();
  /** The text so far of ending nodes that have yet to run, by node id. */
  readonly drafts = new Map<string, string>();
  /** Set once the demo model has answered. Off its script wins. */
  demo: 'scripted' | 'off-script' | undefined;

  constructor(
    spans: Iterable<SpanRecord> = [],
    private readonly mostSpans: number = limits.spans,
  ) {
    for (const span of spans) this.index(span);
  }

  /** For a key that this trace gave out, such as a span's child. */
  span(key: string): SpanRecord {
    const span = this.spans.get(key);
    if (!span) throw new Error(`The trace has no span ${key}.`);
    return span;
  }

  add(event: RunEvent): SpanRecord {
    if (event.type === 'start') return this.start(event);
    const span = this.span(event.span);
    switch (event.type) {
      case 'end':
        Object.assign(span, { endedAt: event.at, ending: event.ending, usage: event.usage });
        if (span.parent === null) this.drafts.clear();
        else if (span.inMain && span.subject.nodeId) this.drafts.delete(span.subject.nodeId);
        if (isFailedItem(span)) this.standFor(span);
        break;
      case 'text':
      case 'reasoning':
        span.firstTokenAt ??= event.at;
        span[event.type] += event.text;
        break;
      case 'wait':
        span.waits.push({ at: event.at, ms: event.ms, attempt: event.attempt, cause: event.cause });
        span.text = span.reasoning = '';
        break;
      case 'reset':
        span.text = span.reasoning = '';
        break;
      case 'request':
        span.exchanges.push({ effect: event.effect, request: event.request } as Exchange);
        break;
      case 'sent':
        span.exchanges[event.exchange]!.sent = { url: event.url, body: event.body, provider: event.provider };
        break;
      case 'response': {
        const exchange = span.exchanges[event.exchange]!;
        exchange.response = event.response;
        this.noteDemo(exchange);
        break;
      }
      case 'inputs':
        span.inputs = event.inputs;
        break;
      case 'log':
        span.logs.push({ level: event.level, text: event.text, ...(event.notice && { notice: event.notice }) });
        break;
      case 'progress':
        span.progress = { unit: event.unit, done: event.done, total: event.total };
        break;
      case 'advance':
        span.advance = event.advance;
        break;
      case 'warning':
        span.warnings.push(event.warning);
        break;
      case 'trimmed':
        span.trimmed = event.messages;
        break;
      case 'draft':
        this.drafts.set(event.nodeId, (event.append ? (this.drafts.get(event.nodeId) ?? '') : '') + event.text);
    }
    return span;
  }

  private start({ span: key, parent, subject, at }: RunEvent & { type: 'start' }): SpanRecord {
    const above = parent === null ? undefined : this.spans.get(parent);
    const entersSubflow =
      subject.role === 'flow' || (subject.role === 'step' && !subject.member && above?.parent !== null);
    // prettier-ignore
    const span: SpanRecord = {
      key, parent, subject, inMain: !above || (above.inMain && !entersSubflow), startedAt: at,
      children: [], text: '', reasoning: '', exchanges: [], logs: [], waits: [], warnings: [],
    };
    above?.children.push(key);
    this.index(span);
    // A listener that throws fails the run, which is better than a tab that runs out of memory.
    if (this.spans.size === this.mostSpans + 1) throw fatalError(errors.longTrace({ limit: this.mostSpans }));
    return span;
  }

  private index(span: SpanRecord): void {
    this.spans.set(span.key, span);
    this.standFor(span);
    for (const exchange of span.exchanges) this.noteDemo(exchange);
  }

  private standFor(span: SpanRecord): void {
    const { nodeId, role } = span.subject;
    if (!span.inMain || !nodeId) return;
    const held = this.nodes.get(nodeId);
    if (held?.subject.role === 'step' && role !== 'step') return;
    const [heldRun, run] = [held && this.runAround(held), this.runAround(span)];
    if (heldRun && heldRun !== run && isFailedItem(heldRun) && passOf(heldRun) === passOf(run)) return;
    this.nodes.set(nodeId, span);
    // The members of a failed item show that item too.
    for (const child of isFailedItem(run) ? span.children : []) {
      const inner = this.spans.get(child);
      if (inner?.subject.member) this.standFor(inner);
    }
  }

  /** For a member, the run of its outermost group. Any other span stands for itself. */
  private runAround(span: SpanRecord): SpanRecord {
    const above = span.subject.member && this.spans.get(span.parent ?? '');
    return above ? this.runAround(above) : span;
  }

  private noteDemo(exchange: Exchange): void {
    if (exchange.effect === 'model' && this.demo !== 'off-script') this.demo = exchange.response?.demo ?? this.demo;
  }
}
