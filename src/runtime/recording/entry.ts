import { isDone, isUnsent, type EffectName, type HttpRequest, type HttpResponse } from '../../core/engine/host.ts';
import type { RunOptions } from '../../core/engine/run.ts';
import type { Failure } from '../../core/failure.ts';
import type { FileValue } from '../../core/files/file.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import type { Drawn } from './draws.ts';

/** What a run begins with. */
export type Start = Pick<
  RunOptions,
  'inputs' | 'defaults' | 'region' | 'message' | 'files' | 'conversation' | 'startIsRedacted'
> & {
  /** The run is an evaluation's case, or builds on one. */
  isCase?: boolean;
};

/** One effect of a run. With neither a response nor an error, the run ended while it was under way. */
export type Entry = {
  span: string;
  effect: EffectName;
  request: JsonObject;
  response?: Json;
  error?: Failure;
  /** Set if it changes something outside the flow: an id, which the entry keeps in every run that reuses it. */
  changes?: string;
  /** For a change: the clock readings and random values that went into it. */
  drawn?: Drawn;
  /** The files that it made. They enter a run that is given its response. */
  files?: FileValue[];
  /** The run ended waiting for a person to answer it. */
  waiting?: boolean;
  /** An evaluation made up its response, and sent nothing. */
  stubbed?: boolean;
};

export function succeeded({ effect, response }: Entry): boolean {
  return response !== undefined && !(effect === 'http' && !isDone((response as HttpResponse).status));
}

export function isSettled({ response, error }: Entry): boolean {
  return response !== undefined || error !== undefined;
}

/** Whether a call is known to have had no effect: it never left, or its server turned it away. */
export function wasRefused({ effect, response, error }: Entry): boolean {
  if (error) return isUnsent(error) || error.code === 'mcpClient.unauthorized';
  const status = effect === 'http' && response ? (response as HttpResponse).status : 0;
  return (status >= 400 && status < 500) || status === 503;
}

/** Such as `POST https://shop.example/refunds`. The query is left out, as it may hold a token. */
export function describeCall({ effect, request }: Entry): string {
  const { method, url, name, key } = request as HttpRequest & { name: string; key: string };
  if (effect === 'state') return `SET ${key}`;
  return `${effect === 'http' ? method : name} ${url.replace(/[?#].*/s, '')}`;
}

/** A span's key as it is in a first try. */
export function withoutTries(span: string): string {
  return span.replace(/~\d+/g, '');
}

/** The step of the main flow that a span lies in. */
export function stepOf(span: string): string {
  return span.split('/', 2)[1] ?? '';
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
