import { createParser } from 'eventsource-parser';
import { FlowError } from '../core/failure.ts';
import { packFiles, unpackFiles } from '../core/files/carry.ts';
import { filesIn, mapFiles, memoryFiles, type FileStore, type FileValue } from '../core/files/file.ts';
import type { Json, JsonObject } from '../core/json.ts';
import { newId } from '../core/new-id.ts';
import {
  visitorHeader,
  type AppDescription,
  type ConversationSummary,
  type Refused,
  type ServedResult,
  type ServedTurn,
  type StreamEvent,
} from '../runtime/app/wire.ts';
import { createPreference, tryStorage, watchPreference } from '../storage/preferences.ts';
import { formatSize } from '../ui/format.ts';
import type { Backend, Listener } from './backend.ts';
import { errors } from './errors.ts';

/** The page is at the server's root or one step below it, wherever a proxy has put that. */
export const root = new URL('./', location.href);

const visitorKey = `visitor.${root.pathname}`;
const visitor = createPreference<string | null>(visitorKey, null);
watchPreference<string>(visitorKey, (id) => visitor.setState(id, true));

const tokenKey = `tabloom.token.${root.pathname}`;
let token = tryStorage(() => sessionStorage.getItem(tokenKey));

export const hasToken = (): boolean => Boolean(token);

/** Keeps the owner's token for this tab, or with null forgets it. */
export function setToken(next: string | null): void {
  token = next;
  tryStorage(() => (next ? sessionStorage.setItem(tokenKey, next) : sessionStorage.removeItem(tokenKey)));
}

export class TokenNeeded extends Error {}

/** Throws the server's reason if it refuses. A run that failed is no refusal. */
export async function request(path: string, { headers, ...init }: RequestInit = {}): Promise<Response> {
  const all = new Headers(headers);
  const id = visitor.getState();
  if (token) all.set('Authorization', `Bearer ${token}`);
  else if (id) all.set(visitorHeader, id);
  if (init.body) all.set('Content-Type', 'application/json');
  const response = await fetch(new URL(path, root), { ...init, headers: all, cache: 'no-store' }).catch(() => {
    throw new FlowError(errors.unreachable());
  });
  const issued = response.headers.get(visitorHeader);
  if (issued && issued !== id) visitor.setState(issued, true);
  if (response.ok) return response;
  if (response.status === 401 && path === 'app') throw new TokenNeeded();
  if (response.status === 404) throw new FlowError(errors.gone());
  // A proxy on the way answers in its own format.
  const body = (await response
    .clone()
    .json()
    .catch(() => undefined)) as Partial<Refused & ServedResult> | undefined;
  if (body?.runId) return response;
  throw new FlowError(body?.error?.message ? body.error : errors.status({ status: response.status }));
}

export async function ask<Reply>(path: string, init?: RequestInit): Promise<Reply> {
  return (await request(path, init)).json() as Promise<Reply>;
}

async function stream(path: string, body: string, { onEvent, signal }: Listener): Promise<ServedResult> {
  // With a key, the run outlives its stream: a reload, a lost connection, or a click to the next page of a site.
  const headers = { Accept: 'text/event-stream', 'Idempotency-Key': newId(24) };
  const response = await request(path, { method: 'POST', body, signal, headers });
  if (!response.headers.get('Content-Type')?.startsWith('text/event-stream'))
    return response.json() as Promise<ServedResult>;
  let result: ServedResult | undefined;
  const parser = createParser({
    onEvent({ data }) {
      const event = JSON.parse(data) as StreamEvent;
      if (event.type === 'result') result = event;
      else onEvent(event);
    },
  });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let next; (next = await reader?.read()) && !next.done;) parser.feed(next.value);
  if (!result) throw new FlowError(errors.unreachable());
  return result;
}

/** The owner's programs may give a conversation any name. */
const conversationPath = (id: string): string => `conversations/${encodeURIComponent(id)}`;

/** The flow as `tabloom serve` runs it. */
export function serverBackend(app: AppDescription, Tools: Backend['Tools']): Backend {
  const held = memoryFiles();
  /** Where the server has each file that was sent before this page opened. */
  const places = new Map<string, string>();
  /** The conversation or run that was opened last. It has the files of the fields, which no reply lists. */
  let opened: string | undefined;
  const files: FileStore = {
    put: (id, bytes) => held.put(id, bytes),
    async get(id) {
      const place = places.get(id) ?? (opened && `${opened}/files/${id}`);
      if (place && !(await held.get(id))) {
        const bytes = await request(place).then(
          (response) => response.blob(),
          () => undefined,
        );
        if (bytes) await held.put(id, bytes);
      }
      return held.get(id);
    },
  };
  function notePlaces(holder: string, sent: unknown): void {
    for (const { id } of filesIn(sent)) places.set(id, `${holder}/files/${id}`);
  }
  // The owner may speak for anyone, so must say for whom. A visitor's id comes from the server.
  const userId = app.role === 'owner' ? 'owner' : undefined;

  /** Files travel with their bytes, both ways. */
  async function toBody(value: object): Promise<string> {
    const table = await packFiles(files, value);
    const withBytes = ({ name, mediaType, id }: FileValue): Json => ({ name, mediaType, base64: table[id] ?? null });
    const body = JSON.stringify(mapFiles(value as Json, withBytes));
    if (body.length <= app.maxBodyBytes) return body;
    throw new FlowError(errors.tooLarge({ size: formatSize(app.maxBodyBytes * 0.75) }));
  }

  async function keepFiles(result: ServedResult): Promise<ServedResult> {
    notePlaces(`runs/${result.runId}`, result.exchanges);
    const carried = filesIn(result.output) as (FileValue & { base64?: string })[];
    // Data that only looks like a file has no bytes that fit its id, and is shown as a file that is gone.
    for (const { id, base64 } of carried) if (base64) await unpackFiles(files, { [id]: base64 }).catch(() => undefined);
    const bare = ({ type, name, mediaType, size, id }: FileValue): Json => ({ type, name, mediaType, size, id });
    return { ...result, output: mapFiles(result.output, bare) as JsonObject };
  }

  return {
    app,
    files,
    Tools,
    async run(sending, listener) {
      const body = await toBody({ ...sending, userId: 'userId' in sending.inputs ? undefined : userId });
      return keepFiles(await stream('run', body, listener));
    },
    answer: async (runId, answers, listener) =>
      keepFiles(await stream(`runs/${runId}/answers`, await toBody({ answers }), listener)),
    async result(runId) {
      if (!app.chat) opened = `runs/${runId}`;
      return keepFiles(await ask(`runs/${runId}`));
    },
    stop: async (runId) => keepFiles(await ask(`runs/${runId}/stop`, { method: 'POST', body: '{}' })),
    async conversations() {
      const path = userId ? `conversations?userId=${userId}` : 'conversations';
      return (await ask<{ conversations: ConversationSummary[] }>(path)).conversations;
    },
    async turns(id) {
      const path = conversationPath(id);
      const { turns } = await ask<{ turns: ServedTurn[] }>(path);
      opened = path;
      notePlaces(path, turns);
      return turns;
    },
    async forget(id) {
      await request(conversationPath(id), { method: 'DELETE' });
    },
  };
}
