import type { APIError } from 'openai/core/error';
import { hasFiles } from '../../core/agent/message.ts';
import { onDemand } from '../../core/cached.ts';
import type { EffectContext, ModelReply, ModelRequest } from '../../core/engine/host.ts';
import { FlowError } from '../../core/failure.ts';
import type { JsonObject } from '../../core/json.ts';
import { isDistinctive } from '../secrets/records.ts';
import { adjustmentsFor } from './adjustments.ts';
import type { Attachments, Documents } from './attachments.ts';
import { withCacheLife, withCacheMarks } from './cache-marks.ts';
import { chat } from './chat.ts';
import type { Connection } from './connection.ts';
import { detailOf, refusesPdf, refusesPictures } from './diagnose.ts';
import { endpointOf, type Endpoint } from './endpoint.ts';
import { errors } from './errors.ts';
import { exchange, type Protocol } from './exchange.ts';
import { turnsOf } from './history.ts';
import { KeyFilter } from './key-filter.ts';
import { inspectLocalAnswer } from './omissions.ts';
import { standardDialect, type Dialect } from './presets.ts';
import { BadAnswer, messageOf } from './provider-error.ts';
import { responses } from './responses.ts';
import { waitToRetry } from './retry.ts';
import { digest, requestText } from './wire.ts';

/** A request for the provider. `sent` is `body` with its cache marks, and `text` is the JSON of that. */
type WireRequest = {
  protocol: Protocol;
  dialect: Dialect;
  origin: string;
  body: JsonObject;
  sent: JsonObject;
  text: string;
};

/** Adjustments that led to an answer, by server and model. Kept until the page or the process ends. */
const learned = new Map<string, Partial<Dialect>>();

const loadAnthropic = onDemand(() => import('./anthropic/protocol.ts'));

const loadAttachments = onDemand(() => import('./attachments.ts'));

export async function askModel(
  connection: Connection,
  request: ModelRequest,
  context: EffectContext,
  documents?: Documents,
): Promise<ModelReply> {
  const endpoint = endpointOf(connection);
  const { name, base, preset, extra } = endpoint;
  const model = request.model?.trim() || connection.model?.trim();
  if (!model) throw new FlowError(errors.noModel({ name }));
  const { signal, report } = context;
  const modelKey = `${base} ${preset.id} ${model} ${endpoint.api} ${request.reasoningEffort} ${JSON.stringify(extra)}`;
  const messages = endpoint.api === 'messages' && (await loadAnthropic()).messages;
  const usualApi = endpoint.api ?? (preset.responsesModels?.test(model) ? 'responses' : 'chat');
  const attach = async (pdf: boolean, earlierPictures = true): Promise<Attachments | undefined> => {
    if (!hasFiles(request.messages)) return undefined;
    const takes = { pdf, webp: preset.webp ?? false, earlierPictures };
    return (await loadAttachments()).prepareFiles(request, { takes, context, documents });
  };
  let files = await attach(preset.pdf?.includes(usualApi) ?? false);
  const write = (changes: Partial<Dialect>): WireRequest => {
    const api = endpoint.api ?? changes.api ?? usualApi;
    const dialect = { ...standardDialect, ...preset.dialect, ...changes, api };
    // Anthropic takes an effort on its own API alone, and ignores one on any other.
    if (preset.api && api !== preset.api) dialect.effort = undefined;
    return writeRequest(
      endpoint,
      messages || (api === 'chat' ? chat : responses),
      { ...request, model },
      dialect,
      files,
    );
  };

  let changes = learned.get(modelKey) ?? {};
  let lasting = changes;
  let written = write(changes);
  const tried = new Set<string>();
  const causes: string[] = [];
  for (;;) {
    const { protocol, dialect, origin, body, sent, text } = written;
    const { path, send } = protocol;
    // A key that the request itself holds is the user's own text, which the model may repeat.
    const keys = endpoint.keys.filter((key) => isDistinctive(key) && !text.includes(key));
    const filter = new KeyFilter(keys, report);
    const listener = protocol.reader(filter.pass);
    const pictures = files?.all.flatMap((part) => (part.type === 'image' ? part.name : [])).join(', ');
    try {
      signal.throwIfAborted();
      report({ type: 'sent', url: base + path, body: files?.withoutBytes(sent) ?? sent, provider: preset.id });
      const ending = await exchange(endpoint, { path, body: text, signal, listener, send });
      const finish = (maxTokens?: number): ModelReply =>
        listener.finish(ending, { model, origin, body, history: request.messages, maxTokens });
      let reply = finish(Number(body.max_output_tokens) || undefined);
      const answered = { endpoint, request, model, dialect, reply, signal, report, pictures };
      if (await inspectLocalAnswer(answered, listener.fingerprint)) reply = finish(reply.usage?.completion_tokens);
      if (reply.finish === 'stop' && !reply.message.calls && !reply.message.content.trim()) {
        throw new BadAnswer('empty', listener.reason);
      }
      filter.flush();
      if (tried.size > 0) learned.set(modelKey, lasting);
      const leftOut = (parameter: string): void =>
        report({ type: 'warning', warning: errors.leftOut({ name, model, parameter }) });
      if (request.temperature !== undefined && !dialect.temperature) leftOut('temperature');
      if (request.reasoningEffort && !dialect.effort) leftOut('reasoningEffort');
      return {
        ...filter.clean(withCacheLife(reply, extra)),
        provider: preset.id,
        ...(files && { fileTokens: files.tokens }),
      };
    } catch (error) {
      signal.throwIfAborted();
      if (filter.shown) report({ type: 'reset' });
      if (files?.all.some(({ type }) => type === 'pdf') && (refusesPdf(error) || refusesPictures(error))) {
        const cause = errors.adjusted({ model, parameter: 'PDF', detail: detailOf(messageOf(error), endpoint) });
        report({ type: 'wait', ms: 0, attempt: 1, cause });
        files = await attach(false);
        written = write(changes);
        continue;
      }
      const blind = refusesPictures(error)
        ? errors.noPictures({ name, model, files: pictures ?? '', detail: detailOf(messageOf(error), endpoint) })
        : error instanceof FlowError && error.failure.code === 'model.noPictures' && error.failure;
      if (pictures && blind) {
        // An earlier turn's picture cannot be taken back, so the conversation goes on without it.
        files = await attach(false, false);
        if (files?.all.some(({ type }) => type === 'image')) throw new FlowError(blind);
        report({ type: 'warning', warning: blind });
        written = write(changes);
        continue;
      }
      const adjustment = adjustmentsFor(error, request, protocol).find(
        (option) => !tried.has(option.parameter) && write({ ...changes, ...option.change }).text !== text,
      );
      if (!adjustment) {
        await waitToRetry(error, causes, { endpoint, model, path }, context);
        continue;
      }
      tried.add(adjustment.parameter);
      changes = { ...changes, ...adjustment.change };
      if (!adjustment.once) lasting = { ...lasting, ...adjustment.change };
      written = write(changes);
      const detail = detailOf(messageOf(error as APIError), endpoint);
      const cause = errors.adjusted({ model, parameter: adjustment.parameter, detail });
      report({ type: 'wait', ms: 0, attempt: tried.size, cause });
    }
  }
}

function writeRequest(
  endpoint: Endpoint,
  protocol: Protocol,
  request: ModelRequest & { model: string },
  dialect: Dialect,
  files: Attachments | undefined,
): WireRequest {
  const { name, base } = endpoint;
  const { api, maxTools: limit = Infinity } = dialect;
  const count = request.tools.length;
  if (api === 'chat' && count > limit) throw new FlowError(errors.tooManyTools({ name, limit, count }));
  // Replies end up in recordings and exports, which never hold a provider's address.
  const origin = `${request.model} ${api} ${digest(base).toString(36)}`;
  const body = protocol.body(
    request,
    turnsOf(request.messages, origin, dialect, files?.partsOf),
    dialect,
    endpoint.extra,
  );
  const needsMarks = api === 'messages' || (api === 'chat' && endpoint.preset.markedModels?.test(request.model));
  const sent = needsMarks ? withCacheMarks(body) : body;
  return { protocol, dialect, origin, body, sent, text: requestText(sent) };
}
