import type { APIError } from 'openai/core/error';
import type { EffectContext, ModelReply, ModelRequest } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import type { JsonObject } from '../../core/json.ts';
import { adjustmentsFor, type Adjustment } from './adjustments.ts';
import { chat } from './chat.ts';
import type { Connection } from './connection.ts';
import { detailOf } from './diagnose.ts';
import { endpointOf, type Endpoint } from './endpoint.ts';
import { errors } from './errors.ts';
import { exchange } from './exchange.ts';
import { turnsOf } from './history.ts';
import { checkOmissions } from './omissions.ts';
import { standardDialect, type Dialect } from './presets.ts';
import type { Protocol } from './protocol.ts';
import { messageOf } from './provider-error.ts';
import { responses } from './responses.ts';
import { waitToRetry } from './retry.ts';
import { SecretFilter } from './secrecy.ts';
import { requestText } from './wire.ts';

/** A request as it goes to the provider. */
type Written = { protocol: Protocol; origin: string; body: JsonObject; text: string };

/** Adjustments that led to an answer, by server and model. Kept until the page or the process ends. */
const learned = new Map<string, Partial<Dialect>>();

export async function askModel(
  connection: Connection,
  request: ModelRequest,
  context: EffectContext,
): Promise<ModelReply> {
  const endpoint = endpointOf(connection);
  const { name, base, preset, secrecy } = endpoint;
  const model = request.model?.trim() || connection.model?.trim();
  if (!model) throw new FlowError(errors.noModel({ name }));
  const { signal, report } = context;
  const memory = `${base} ${preset.id} ${model} ${connection.api}`;
  const write = (changes: Partial<Dialect>): Written => {
    const api = connection.api ?? changes.api ?? (preset.responsesModels?.test(model) ? 'responses' : 'chat');
    return writeRequest(endpoint, { ...request, model }, { ...standardDialect, ...preset.dialect, ...changes, api });
  };

  let changes = learned.get(memory) ?? {};
  let written = write(changes);
  const tried = new Set<Adjustment>();
  const causes: string[] = [];
  for (;;) {
    const { protocol, origin, body, text } = written;
    const { path } = protocol;
    const filter = new SecretFilter(secrecy, report);
    const listener = protocol.reader(filter.pass);
    try {
      signal.throwIfAborted();
      report({ type: 'sent', url: base + path, body });
      const ending = await exchange(endpoint, { path, body: text, signal, listener });
      const reply = listener.finish(ending, { model, origin, history: request.messages, maxTokens: request.maxTokens });
      await checkOmissions(endpoint, { request, model, reply, fingerprint: listener.fingerprint }, signal);
      filter.flush();
      if (tried.size > 0) learned.set(memory, changes);
      return { ...secrecy.inContent(reply), provider: preset.id };
    } catch (error) {
      signal.throwIfAborted();
      if (filter.shown) report({ type: 'reset' });
      const adjustment = adjustmentsFor(error).find(
        (option) => !tried.has(option) && write({ ...changes, ...option.change }).text !== text,
      );
      if (!adjustment) {
        await waitToRetry(error, causes, { endpoint, model, path }, context);
        continue;
      }
      tried.add(adjustment);
      changes = { ...changes, ...adjustment.change };
      written = write(changes);
      const detail = detailOf(messageOf(error as APIError), endpoint);
      const cause = errors.adjusted({ model, parameter: adjustment.parameter, detail });
      report({ type: 'wait', ms: 0, attempt: tried.size, cause });
    }
  }
}

function writeRequest(endpoint: Endpoint, request: ModelRequest & { model: string }, dialect: Dialect): Written {
  const { name, base, secrecy } = endpoint;
  const { api, maxTools: limit = Infinity } = dialect;
  const count = request.tools.length;
  if (api === 'chat' && count > limit) throw new FlowError(errors.tooManyTools({ name, limit, count }));
  const protocol = api === 'chat' ? chat : responses;
  // Replies end up in recordings and exports, which never hold a provider's address.
  const origin = `${request.model} ${api} ${fingerprint(base)}`;
  const body = protocol.body(request, turnsOf(request.messages, origin, dialect), dialect);
  const text = requestText(body);
  if (!secrecy.secrets.some((secret) => text.includes(secret))) return { protocol, origin, body, text };
  const clean = secrecy.inContent(body);
  return { protocol, origin, body: clean, text: requestText(clean) };
}

function fingerprint(text: string): string {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) >>> 0;
  return hash.toString(36);
}
