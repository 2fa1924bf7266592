import { sha1 } from '@noble/hashes/legacy.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { cached } from '../../core/cached.ts';
import type { CodeResponse, Entropy } from '../../core/engine/host.ts';
import { lineage, withoutTries, type Entry } from './entry.ts';

// A change remembers the clock readings and random values that went into it. A later try gives its scripts and
// expressions the same ones, so that an idempotency key or a timestamp comes out as it was sent.

/** What the scripts of a span drew, in order, each with a hash of its code. By span, without the number of the try. */
export type Drawn = Record<string, [script: string, entropy: Entropy][]>;

interface SpanDraws {
  span: string;
  draws: Drawn[string];
  /** The ids and times in the scripts' results. */
  words: string[];
}

/** A Repeat reads `until` after every round. Without a limit, each round's change would carry all those readings. */
const mostDraws = 8;
const mostWords = 100;

export function entropyOf({ effect, response }: Entry): Entropy | undefined {
  return effect === 'code' ? (response as CodeResponse | undefined)?.entropy : undefined;
}

/** Notes what the scripts of one run draw. */
export class Draws {
  private readonly bySpan = new Map<string, SpanDraws>();
  private readonly stepsByParent = new Map<string, SpanDraws[]>();

  add(entry: Entry): void {
    const entropy = entropyOf(entry);
    if (!entropy) return;
    const { draws, words } = cached(this.bySpan, entry.span, () => this.open(entry.span));
    if (draws.length === mostDraws) return;
    draws.push([scriptOf(entry), entropy]);
    const found = JSON.stringify((entry.response as CodeResponse).value).match(/[\w:.-]{8,}/g) ?? [];
    words.push(...found.filter((word) => /\d/.test(word)).slice(0, mostWords));
  }

  /**
   * The draws of the change's own node and of its callers, and those of an earlier step whose result shows in the
   * request. The other steps draw anew: a read that is signed with an old time would be refused.
   */
  behind({ span, request }: Entry): Drawn | undefined {
    if (this.bySpan.size === 0) return undefined;
    const sent = JSON.stringify(request);
    const sources = lineage(span).flatMap((key) => [
      ...(this.stepsByParent.get(key) ?? []).filter(({ words }) => words.some((word) => sent.includes(word))),
      this.bySpan.get(key) ?? [],
    ]);
    const drawn = sources.flat().map((each) => [withoutTries(each.span), [...each.draws]]);
    return drawn.length > 0 ? (Object.fromEntries(drawn) as Drawn) : undefined;
  }

  private open(span: string): SpanDraws {
    const opened: SpanDraws = { span, draws: [], words: [] };
    // The key of a loop's item or a tool's call starts with a number. Those beside a change cannot be read by it.
    const [, parent] = /^(.*)\/\D[^/]*$/.exec(span) ?? [];
    if (parent) cached(this.stepsByParent, parent, () => []).push(opened);
    return opened;
  }
}

/** Gives out, each once, the draws behind the changes of earlier tries. */
export function earlierDraws(earlier: readonly Entry[]): (call: Entry) => Entropy | undefined {
  const left = new Map(earlier.flatMap(({ drawn = {} }) => Object.entries(drawn)));
  return (call) => {
    const span = withoutTries(call.span);
    const draws = left.get(span);
    const script = draws && scriptOf(call);
    const draw = draws?.find(([each]) => each === script);
    if (draws && draw) left.set(span, draws.toSpliced(draws.indexOf(draw), 1));
    return draw?.[1];
  };
}

function scriptOf({ request }: Entry): string {
  return bytesToHex(sha1(utf8ToBytes(request.code as string))).slice(0, 12);
}
