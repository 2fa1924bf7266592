import type { Message } from '../agent/message.ts';
import { isObject, tryParseJson, type Json } from '../json.ts';

/** What stands where a secret was removed. */
export const redactedMark = '[redacted]';

/** The keys and texts in a value that hold the mark. */
function markedTexts(value: unknown): string[] {
  if (typeof value === 'string') return value.includes(redactedMark) ? [value] : [];
  if (typeof value !== 'object' || value === null) return [];
  const parts: unknown[] = Array.isArray(value) ? value : [...Object.keys(value), ...Object.values(value)];
  return parts.flatMap(markedTexts);
}

export function countMarks(value: unknown): number {
  return markedTexts(value).reduce((count, text) => count + text.split(redactedMark).length - 1, 0);
}

/** What a run has before its first node. */
export interface Given {
  /** What a person typed to start it. */
  typed: unknown;
  /** Set if `typed` comes from a stored run that lost a secret there. */
  typedIsRedacted?: boolean;
  /** Pins, and outputs taken from an earlier run. */
  outputs: Iterable<Json>;
  /** The earlier turns of a chat. */
  messages: Iterable<Message>;
}

/**
 * Tells the marks that stand for a removed secret from the same word in ordinary text. Code and models can reshape
 * text at will, so once a run holds a real mark, any mark that cannot be traced to ordinary text counts as real.
 */
export class Redactions {
  private readonly ordinary = new Set<string>();
  private readonly redacted = new Set<string>();
  private readonly typed = new Set<string>();

  constructor({ typed, typedIsRedacted, outputs, messages }: Given) {
    for (const text of markedTexts(typed)) if (!typedIsRedacted) this.typed.add(text);
    this.add(typed, !typedIsRedacted);
    const earlier = [...outputs];
    for (const { role, content } of messages) {
      if (role === 'user') this.add(content, true);
      else if (content?.includes(redactedMark)) earlier.push(tryParseJson(content) ?? content);
    }
    for (const value of earlier) if (isObject(value) && 'verbatim' in value) this.addResponse(value);
    for (const text of markedTexts(earlier)) if (!this.isExplained(text)) this.redacted.add(text);
  }

  add(value: unknown, isOrdinary: boolean): void {
    for (const text of markedTexts(value)) (isOrdinary ? this.ordinary : this.redacted).add(text);
  }

  addResponse({ headers, body, verbatim }: { headers?: Json; body?: Json; verbatim?: Json }): void {
    this.add(headers, false);
    this.add(body, verbatim !== undefined && verbatim === countMarks(body));
  }

  /** `fromTrigger` says that the value comes straight from the start of the run. */
  holdsOne(value: unknown, fromTrigger = false): boolean {
    if (this.redacted.size === 0) return false;
    return markedTexts(value).some((text) => !(fromTrigger && this.typed.has(text)) && !this.isExplained(text));
  }

  /** Whether the text is a part of ordinary text, or has its marks only inside such text. */
  private isExplained(text: string): boolean {
    const isWithin = (texts: Set<string>, part: string): boolean => [...texts].some((each) => each.includes(part));
    if (isWithin(this.redacted, text)) return false;
    if (isWithin(this.ordinary, text)) return true;
    const telling = [...this.ordinary].filter((each) => !isWithin(this.redacted, each));
    return !telling.reduce((rest, each) => rest.replaceAll(each, ''), text).includes(redactedMark);
  }
}
