import { isDone, type EffectName, type HttpRequest, type HttpResponse } from '../../core/engine/host.ts';
import type { RunOptions } from '../../core/engine/run.ts';
import type { Failure } from '../../core/failure.ts';
import type { Json, JsonObject } from '../../core/json.ts';

/** What a run begins with. */
export type Start = Pick<RunOptions, 'inputs' | 'defaults' | 'region' | 'message' | 'conversation' | 'startIsRedacted'>;

/** One effect of a run. With neither a response nor an error, the run ended while it was under way. */
export type Entry = {
  span: string;
  effect: EffectName;
  request: JsonObject;
  response?: Json;
  error?: Failure;
  /** Set if it changes something outside the flow: an id, which the entry keeps in every run that reuses it. */
  changes?: string;
  /** The run ended waiting for a person to answer it. */
  waiting?: boolean;
};

export function succeeded({ effect, response }: Entry): boolean {
  return response !== undefined && !(effect === 'http' && !isDone((response as HttpResponse).status));
}

export function isSettled({ response, error }: Entry): boolean {
  return response !== undefined || error !== undefined;
}

/** Whatever an MCP server says of a tool is a hint, not a promise, so every call counts. */
export function isUnsafe({ effect, request }: Entry): boolean {
  const isRead = (): boolean => ['GET', 'HEAD', 'OPTIONS'].includes((request as HttpRequest).method);
  return effect === 'mcpCall' || (effect === 'http' && !isRead());
}

/** Such as `POST https://shop.example/refunds`. The query is left out, as it may hold a token. */
export function describeCall({ effect, request }: Entry): string {
  const { method, url, name } = request as HttpRequest & { name: string };
  return `${effect === 'http' ? method : name} ${url.replace(/[?#].*/s, '')}`;
}

export function isWithin(span: string, ancestor: string): boolean {
  return span === ancestor || span.startsWith(`${ancestor}/`);
}

/** A span's key, then the key of each span above it. */
export function lineage(span: string): string[] {
  const keys = [span];
  for (let end = span.lastIndexOf('/'); end > 0; end = span.lastIndexOf('/', end - 1)) keys.push(span.slice(0, end));
  return keys;
}

/** The node ids and tool names on the way to a span, whichever iteration, item or try it is. */
export function placeOf(span: string): string[] {
  const names = span.split('/').map((part) => part.replace(/^\d+-|~\d+$/g, ''));
  return names.filter((name, depth) => depth === 1 || (depth > 1 && !/^\d+$/.test(name)));
}
