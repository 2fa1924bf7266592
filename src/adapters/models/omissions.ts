import { APIError } from 'openai/core/error';
import type { Message } from '../../core/agent/message.ts';
import type { EffectContext, ModelReply, ModelRequest } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import { toText, tryParseJson, type JsonObject, objectOf, listOf, textOf } from '../../core/json.ts';
import type { Endpoint } from './endpoint.ts';
import { errors } from './errors.ts';
import { fetchAnswer } from './fetch-list.ts';
import { presets, type Dialect } from './presets.ts';
import { BadAnswer, messageOf } from './provider-error.ts';
import { toolFor } from './schemas.ts';

// Ollama and llama.cpp report success after leaving out part of a request or an answer. Their own APIs tell.

export type LocalAnswer = {
  endpoint: Endpoint;
  request: ModelRequest;
  model: string;
  dialect: Dialect;
  reply: ModelReply;
  /** The names of the pictures in the request. */
  pictures?: string;
  signal: AbortSignal;
  report: EffectContext['report'];
};

/** A shorter request fits any context, and may still lose a little to the model's template. */
const fewestTokensCut = 1000;
/** A model that has nothing to say spends a token or two on ending its turn. */
const tokensOfSilence = 3;
/** Room for what a template writes around a message. */
const framingTokens = 64;

/** Throws if part of the request or a call was lost. True if an answer that is called complete was cut by a limit. */
export async function inspectLocalAnswer(answered: LocalAnswer, fingerprint: string): Promise<boolean> {
  const { id } = presets.find((preset) => preset.fingerprint?.test(fingerprint)) ?? answered.endpoint.preset;
  if (id === 'ollama') return inspectOllama(answered);
  return id === 'llamacpp' && inspectLlamaCpp(answered);
}

async function inspectOllama(answered: LocalAnswer): Promise<boolean> {
  const { endpoint, request, model, dialect, reply } = answered;
  const { name } = endpoint;
  const { prompt_tokens: read = 0, completion_tokens: written = 0 } = reply.usage ?? {};
  if (answered.pictures) {
    // Some versions drop the pictures for a model without vision, and answer all the same.
    const { capabilities } = await askOwnAPI(answered, '/api/show', { model });
    if (Array.isArray(capabilities) && !capabilities.includes('vision'))
      throw new FlowError(
        errors.noPictures({ name, model, files: answered.pictures, detail: toText({ capabilities }) }),
      );
  }
  const context = await contextOf(answered);
  if (read > 0 && (await lostPrompt(answered, read, context)))
    throw new FlowError(errors.promptCut({ name, model, read }));
  if (context && read + written > context + 1) throw new FlowError(errors.contextFilled({ name, model, context }));
  if (reply.finish === 'length') return false;
  if (dialect.api === 'responses') {
    const { parameters } = await askOwnAPI(answered, '/api/show', { model });
    if (written === Number(/^num_predict +(\d+)/m.exec(textOf(parameters))?.[1])) return true;
  }
  const { calls, content } = reply.message;
  if (request.tools.length > 0 && !calls && !content && written > tokensOfSilence) throw new BadAnswer('lostCall');
  return false;
}

/** The context that the model is loaded with, which is often far less than it was trained for. */
async function contextOf(answered: LocalAnswer): Promise<number | undefined> {
  const plain = (name: unknown): string =>
    textOf(name)
      .toLowerCase()
      .replace(/:latest$/, '');
  const loaded = listOf((await askOwnAPI(answered, '/api/ps')).models).map(objectOf);
  let runner = loaded.find(({ name, model }) => plain(model ?? name) === plain(answered.model));
  if (!runner && loaded.length > 0) {
    // Models made from the same weights share a runner, which is listed under the name that loaded it.
    const make = ({ details }: JsonObject): string =>
      toText(['family', 'parameter_size', 'quantization_level'].map((key) => textOf(objectOf(details)[key])));
    const shown = await askOwnAPI(answered, '/api/show', { model: answered.model });
    if (shown.details) runner = loaded.find((other) => make(other) === make(shown));
  }
  return Number(runner?.context_length) || undefined;
}

/** Ollama drops the oldest messages whole until the rest fits, and cuts into the prompt if that is not enough. */
async function lostPrompt(answered: LocalAnswer, read: number, context: number | undefined): Promise<boolean> {
  const { request, model, dialect } = answered;
  if (fewestTokens(request) > Math.max(read, fewestTokensCut)) return true;
  if (!context) return read > fewestTokensCut && warnUnchecked(answered);
  if (read >= context) return true;
  const tools = request.tools.map((tool) => ({ type: 'function', function: toolFor(tool, dialect) }));
  const messages = [
    ...(request.system ? [{ role: 'system', content: request.system }] : []),
    ...request.messages.map(ownMessage),
  ];
  // No token is shorter than a byte, so if there was room for any one part again, none was dropped for lack of it.
  const fits = (part: unknown): boolean =>
    read + new TextEncoder().encode(JSON.stringify(part)).length + framingTokens < context;
  if (fits(tools) && messages.every(fits)) return false;
  // Only its own API can be told to refuse instead. The prompt is still in its cache, so one more token costs little.
  const trial = { model, messages, tools, stream: false, truncate: false, options: { num_predict: 1 } };
  const { done, error } = await askOwnAPI(answered, '/api/chat', trial);
  return !done && (/context (length|size)/.test(textOf(error)) || warnUnchecked(answered));
}

/** The answer stands, as it is probably sound. Ollama's cloud refuses too long a prompt by itself. */
function warnUnchecked({ endpoint: { name, base }, model, report }: LocalAnswer): false {
  const isCloud = /[:-]cloud$/.test(model) || new URL(base).hostname === 'ollama.com';
  if (!isCloud) report({ type: 'warning', warning: errors.unchecked({ name, model }) });
  return false;
}

function ownMessage(message: Message): JsonObject {
  const { role, content } = message;
  if (role === 'tool') return { role, content, tool_name: message.name };
  if (role === 'user') return { role, content };
  const tool_calls = (message.calls ?? []).map(({ name, arguments: text }) => ({
    function: { name, arguments: objectOf(tryParseJson(text)) },
  }));
  return { role, content, thinking: message.reasoning ?? '', tool_calls };
}

/** Tokenizers need at least one token for each of these, and more for the punctuation between them. */
const token = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|\p{L}[\p{L}\p{M}'’]*|\d{1,3}/gu;

function fewestTokens({ system, messages, tools }: ModelRequest): number {
  const texts = [system, ...messages.map(({ content }) => content), ...tools.map(({ description }) => description)];
  return texts.reduce((sum, text) => sum + (text.match(token)?.length ?? 0), 0);
}

async function inspectLlamaCpp(answered: LocalAnswer): Promise<boolean> {
  const { endpoint, request, model, dialect, reply } = answered;
  const ignoredTools = request.tools.length > 0 && !reply.message.calls;
  if (!ignoredTools && dialect.api === 'chat') return false;
  const query = new URLSearchParams(endpoint.query);
  query.set('model', model);
  const ofModel = { ...answered, endpoint: { ...endpoint, query: `?${query}` } };
  const props = await askOwnAPI(ofModel, '/props');
  const { supports_tools, supports_tool_calls } = objectOf(props.chat_template_caps);
  if (ignoredTools && supports_tools === false && supports_tool_calls === false) {
    const detail = 'chat_template_caps.supports_tools = false';
    throw new FlowError(errors.noTools({ name: endpoint.name, model, detail }));
  }
  if (dialect.api === 'chat' || !reply.usage) return false;
  const { completion_tokens: written, total_tokens: total } = reply.usage;
  if (total >= Number(objectOf(props.default_generation_settings).n_ctx ?? Infinity)) return true;
  // The server's own `--n-predict` shows only in the slots that have worked under it.
  const slots = listOf((await askOwnAPI(ofModel, '/slots')).data);
  return slots.some((slot) => objectOf(objectOf(slot).params).n_predict === written);
}

/** Asks the API that stands beside `/v1`. A proxy may hide it, and an answer is not to be lost for that. */
async function askOwnAPI({ endpoint, signal }: LocalAnswer, path: string, body?: JsonObject): Promise<JsonObject> {
  try {
    return await fetchAnswer({ endpoint, path: endpoint.base.endsWith('/v1') ? `/..${path}` : path }, signal, body);
  } catch (error) {
    signal.throwIfAborted();
    return error instanceof APIError ? { error: messageOf(error as APIError) } : {};
  }
}
