import type { ModelReply, ModelRequest } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import type { Endpoint } from './endpoint.ts';
import { errors } from './errors.ts';
import { fetchAnswer } from './fetch-list.ts';
import { presets } from './presets.ts';
import { BadAnswer } from './provider-error.ts';
import { objectOf } from './wire.ts';

export type Answered = { request: ModelRequest; model: string; reply: ModelReply; fingerprint?: string };

/** A shorter request fits any context, and may still lose a little to the model's template. */
const fewestTokensCut = 1000;
/** A model that has nothing to say spends a token or two on ending its turn. */
const tokensOfSilence = 3;

/** Throws if a server that reported success has left out part of the request or of the answer. */
export async function checkOmissions(endpoint: Endpoint, answered: Answered, signal: AbortSignal): Promise<void> {
  const { request, model, reply, fingerprint = '' } = answered;
  const { name } = endpoint;
  const { omits = [] } = presets.find((preset) => preset.fingerprint?.test(fingerprint)) ?? endpoint.preset;
  const { prompt_tokens: read = 0, completion_tokens: written = 0 } = reply.usage ?? {};
  if (omits.includes('overflow') && read > 0 && fewestTokens(request) > Math.max(read, fewestTokensCut)) {
    throw new FlowError(errors.promptCut({ name, model, read }));
  }
  if (request.tools.length === 0 || reply.message.calls) return;
  if (omits.includes('badCalls') && reply.finish === 'stop' && !reply.message.content && written > tokensOfSilence) {
    throw new BadAnswer('lostCall');
  }
  if (omits.includes('tools') && (await templateLacksTools(endpoint, model, signal))) {
    throw new FlowError(errors.noTools({ name, model, detail: 'chat_template_caps.supports_tools = false' }));
  }
}

/** Tokenizers need at least one token for each of these, and more for the punctuation between them. */
const token = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,3}|\p{L}[\p{L}\p{M}'’]*|\d{1,3}/gu;

function fewestTokens({ system, messages, tools }: ModelRequest): number {
  const texts = [system, ...messages.map(({ content }) => content), ...tools.map(({ description }) => description)];
  return texts.reduce((sum, text) => sum + (text.match(token)?.length ?? 0), 0);
}

/** Asks llama.cpp's `/props`, which stands beside `/v1`. Behind a proxy that hides it, the tools are taken to work. */
async function templateLacksTools(endpoint: Endpoint, model: string, signal: AbortSignal): Promise<boolean> {
  const query = new URLSearchParams(endpoint.query);
  query.set('model', model);
  const path = endpoint.base.endsWith('/v1') ? '/../props' : '/props';
  const target = { endpoint: { ...endpoint, query: `?${query}` }, path };
  const answer = await fetchAnswer(target, signal).catch(() => signal.throwIfAborted());
  const { supports_tools, supports_tool_calls } = objectOf(objectOf(answer).chat_template_caps);
  return supports_tools === false && supports_tool_calls === false;
}
