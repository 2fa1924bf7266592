import type { Context } from 'hono';
import * as z from 'zod/mini';
import type { Turn } from '../core/agent/conversation.ts';
import { takeFiles } from '../core/files/carry.ts';
import type { FileValue } from '../core/files/file.ts';
import { servedName } from '../core/flow/edits/names.ts';
import type { Program } from '../core/flow/program.ts';
import { isObject, listOf, objectOf, type JsonObject } from '../core/json.ts';
import type { Upload } from '../runtime/app/wire.ts';
import type { RunRecord } from './archive.ts';
import { eventStream, parseBody, readText, stopWith } from './bodies.ts';
import { errors } from './errors.ts';
import { readOrder } from './order.ts';
import { blame, parseRequest, Refusal } from './refusal.ts';
import type { Service } from './service.ts';

const part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image_url'), image_url: z.object({ url: z.string() }) }),
  z.object({ type: z.literal('file'), file: z.object({ filename: z.optional(z.string()), file_data: z.string() }) }),
]);
const message = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant']),
  content: z.union([z.string(), z.array(part)]),
});
const completion = z.object({
  model: z.optional(z.string()),
  messages: z.array(message),
  stream: z.nullish(z.boolean()),
  stream_options: z.nullish(z.object({ include_usage: z.optional(z.boolean()) })),
  user: z.optional(z.unknown()),
  inputs: z.nullish(z.custom<JsonObject>(isObject)),
});

type Said = { text: string; uploads: Upload[] };

const secondsOf = (ms: number): number => Math.floor(ms / 1000);
const loadedAt = Date.now();

export function modelOf({ main }: Program): { id: string; object: 'model'; created: number; owned_by: string } {
  return { id: servedName(main.flow), object: 'model', created: secondsOf(loadedAt), owned_by: 'tabloom' };
}

/** `POST /v1/chat/completions`. The client keeps the conversation, so its earlier messages are the earlier turns. */
export async function complete(c: Context, service: Service): Promise<Response> {
  const { program, archive, limits } = service;
  const body = parseBody(await readText(c, limits.bodyMb));
  const request = parseRequest(completion, body);
  const place = unsupportedPart(body);
  if (place) throw new Refusal(400, errors.unsupported({ place }), place);
  const exchanges = exchangesOf(request.messages);
  const last = exchanges.pop();
  if (!last || last.answer !== null) throw new Refusal(400, errors.badPart({ place: 'last user message' }), 'messages');

  const turns: Turn[] = [];
  for (const { text, uploads, answer } of exchanges) {
    const files = (await takeFiles(archive.files, uploads).catch((error) => blame('messages', error))) as FileValue[];
    turns.push({ message: text, answer, memory: {}, ...(files.length > 0 && { files }) });
  }
  const asked = { ...withSystem(program, request, last.text), files: last.uploads, userId: request.user };
  const order = await readOrder(program.main, asked, undefined, archive.files);
  const run = await service.start(order, {}, { turns, idempotencyKey: c.req.header('idempotency-key') });
  stopWith(c.req.raw.signal, run);

  // The flow has its own settings. Most clients send theirs unasked, so they are named and not refused.
  const ignored = Object.keys(body).filter((key) => !(key in completion.shape) && /^\w{1,40}$/.test(key));
  if (ignored.length > 0) c.header('tabloom-ignored', ignored.slice(0, 50).join(', '));
  // The official clients repeat a request after a 409 or a 500, and with it whatever the run changed.
  c.header('x-should-retry', 'false');
  const head = { id: `chatcmpl-${run.runId}`, created: secondsOf(Date.now()), model: modelOf(program).id };
  if (!request.stream) {
    const { answer, usage } = succeeded(await run.finish());
    const choice = {
      index: 0,
      message: { role: 'assistant', content: answer, refusal: null },
      logprobs: null,
      finish_reason: 'stop',
    };
    return c.json({ ...head, object: 'chat.completion', choices: [choice], usage: usageOf(usage) });
  }

  return eventStream(c, run, async (send) => {
    const chunk = (more: object): void => send(JSON.stringify({ ...head, object: 'chat.completion.chunk', ...more }));
    const delta = (given: object, reason: string | null = null): void =>
      chunk({ choices: [{ index: 0, delta: given, finish_reason: reason }] });
    delta({ role: 'assistant', content: '' });
    let hasSent = false;
    try {
      const record = await run.finish((text, append) => {
        // This protocol cannot take text back, such as what an agent said before it called a tool.
        delta({ content: append ? text : `\n\n${text}` });
        hasSent = true;
      });
      const { answer, usage } = succeeded(record);
      if (!hasSent) delta({ content: answer });
      delta({}, 'stop');
      if (request.stream_options?.include_usage) chunk({ choices: [], usage: usageOf(usage) });
    } catch (error) {
      const { code, message: text } = service.refusalFor(error).failure;
      send(JSON.stringify({ error: { message: text, code, type: 'server_error' } }));
    }
    send('[DONE]');
  });
}

/** The caller's system messages fill the field `system`. A chat without one reads them before the user's message. */
function withSystem(
  { main }: Program,
  { messages, inputs }: z.infer<typeof completion>,
  message: string,
): { message: string; inputs: unknown } {
  const said = messages
    .filter(({ role }) => role === 'system' || role === 'developer')
    .map(({ content }) => saidIn(content));
  if (said.some(({ uploads }) => uploads.length > 0))
    throw new Refusal(400, errors.unsupported({ place: 'a file in a system message' }), 'messages');
  const system = said
    .map(({ text }) => text)
    .join('\n\n')
    .trim();
  if (!system) return { message, inputs };
  if (main.fields.some(({ name }) => name === 'system')) {
    if (inputs && 'system' in inputs) throw new Refusal(400, errors.twice({ name: 'system' }), 'system');
    return { message, inputs: { ...inputs, system } };
  }
  // Another flow's message is the value of a field, which added words would spoil.
  if (main.startedBy !== 'chat') throw new Refusal(400, errors.noSystem(), 'messages');
  return { message: `${system}\n\n${message}`, inputs };
}

/** What would make the answer something other than the flow's. */
function unsupportedPart({ tools, functions, n, response_format: format }: JsonObject): string | undefined {
  if (listOf(tools).length > 0) return 'tools';
  if (listOf(functions).length > 0) return 'functions';
  if ((n ?? 1) !== 1) return 'n';
  return (objectOf(format).type ?? 'text') === 'text' ? undefined : 'response_format';
}

/** Each user's message with the answer after it. Messages of one role in a row are joined. */
function exchangesOf(messages: z.infer<typeof message>[]): (Said & { answer: string | null })[] {
  const exchanges: (Said & { answer: string | null })[] = [];
  for (const { role, content } of messages) {
    const { text, uploads } = saidIn(content);
    const last = exchanges.at(-1);
    if (role === 'assistant' && last) last.answer = last.answer === null ? text : `${last.answer}\n\n${text}`;
    // A greeting, before anyone has asked.
    else if (role === 'assistant') exchanges.push({ text: '(The conversation begins.)', uploads: [], answer: text });
    else if (role !== 'user') continue;
    else if (last?.answer === null)
      Object.assign(last, { text: `${last.text}\n\n${text}`, uploads: [...last.uploads, ...uploads] });
    else exchanges.push({ text, uploads, answer: null });
  }
  return exchanges;
}

function saidIn(content: z.infer<typeof message>['content']): Said {
  if (typeof content === 'string') return { text: content, uploads: [] };
  const uploads = content.flatMap((each) => {
    if (each.type === 'text') return [];
    const [url, name = ''] = each.type === 'file' ? [each.file.file_data, each.file.filename] : [each.image_url.url];
    const [opening, mediaType = ''] = /^data:([^;,]*)[^,]{0,100};base64,/.exec(url) ?? [];
    if (!opening && each.type !== 'file')
      throw new Refusal(400, errors.unsupported({ place: 'an image_url that is no data: URL' }), 'messages');
    return { name, mediaType, base64: url.slice(opening?.length) };
  });
  return { text: content.flatMap((each) => (each.type === 'text' ? each.text : [])).join('\n'), uploads };
}

/** A completion has no way to say that it is unfinished, so any other ending is an error. */
function succeeded(record: RunRecord): RunRecord {
  const { status, runId, error } = record;
  if (status === 'succeeded') return record;
  throw status === 'waiting' ? new Refusal(409, errors.waits({ runId })) : new Refusal(500, error ?? errors.stopped());
}

function usageOf(usage: RunRecord['usage']): Record<string, number> {
  const { prompt_tokens = 0, completion_tokens = 0, total_tokens = 0 } = usage ?? {};
  return { prompt_tokens, completion_tokens, total_tokens };
}
