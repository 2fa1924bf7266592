import { APIConnectionError, APIError } from 'openai/core/error';
import { FlowError, type Failure } from '../../core/failure.ts';
import { redact } from '../http/redact.ts';
import type { Endpoint } from './endpoint.ts';
import { errors } from './errors.ts';
import { BadAnswer, cluesOf, messageOf } from './provider-error.ts';

/** A failure, and how many further tries it is worth at most. */
export type Diagnosis = {
  failure: Failure;
  retries: number;
  /** The limit is counted by the minute, so quick tries would all be spent before it lifts. */
  perMinute?: boolean;
};

export type Target = { endpoint: Endpoint; model: string; path: string };

const final = (failure: Failure): Diagnosis => ({ failure, retries: 0 });
const retryOnce = (failure: Failure): Diagnosis => ({ failure, retries: 1 });
const temporary = (failure: Failure): Diagnosis => ({ failure, retries: Infinity });

/** Causes that providers report under differing statuses, so that only their words tell. The first match wins. */
const causes = [
  [
    'noCredit',
    /insufficient[_ ](quota|balance|credits)|credit[_ ]balance|balance is insufficient|exceeded_current_quota|spend_limit_exceeded|API usage limits|free allocated quota|FreeTierOnly|arrearage|余额不足|欠费/i,
  ],
  ['wrongKey', /(invalid|incorrect)[_ ](x-)?api[_ -]?key|api key (not valid|expired)|pass a valid api key/i],
  [
    'contextTooLong',
    /context[_ ](length|size|window|limit)|(prompt|input) (is )?too long|maximum prompt length|prompt exceeds max|maximum number of tokens|model token limit|range of input length|reduce the length/i,
  ],
  ['embeddingTooLong', /increase the physical batch size/],
  ['noEmbeddings', /not support embeddings|pooling type/i],
  ['noChat', /does not support chat/],
  ['needsResponses', /v1\/responses|responses api/i],
  [
    'noTools',
    /(not|n't) support (tool|function)|support tool use|(tools?|function)( use| call\w*)?\W+(is |are )?not (supported|enabled)|enable-auto-tool-choice|--jinja/i,
  ],
  [
    'unknownModel',
    /model_not_found|DeploymentNotFound|(unknown|invalid|no such|valid) model|model.{0,120}(not (be )?found|not exist)|not found the model|no endpoints found for|^model: |模型不存在/i,
  ],
] as const;

const blindness =
  /(not|n't) (support|accept|allow)\w*\W+(\w+\W+){0,3}(image|vision|multi-?modal)|(image|vision|multi-?modal).{0,60}(not|only) (supported|enabled|allowed)|unknown variant .image_url|not a (multi-?modal|vision|VLM)|no endpoints found that support image|missing data required for image|content(\W+\w+){0,3}\W+must be a string|不支持.{0,6}(图|多模态)/i;

/** Whether a server turned a request down because its model takes no pictures. Some say so with the status 500. */
export function refusesPictures(error: unknown): error is APIError {
  return error instanceof APIError && blindness.test(cluesOf(error as APIError).slice(0, 2000));
}

export function refusesPdf(error: unknown): error is APIError {
  if (!(error instanceof APIError) || ![400, 415, 422].includes(error.status as number)) return false;
  return /input_file|file_data|\bpdf\b|(type|variant)\W+(file|document)\b|file (input|content)/i.test(
    cluesOf(error as APIError),
  );
}

/** Names the cause and the cure. Throws again what is no fault of the server or the network. */
export function diagnose(error: unknown, target: Target): Diagnosis {
  const { name, idleTimeoutMs } = target.endpoint;
  if (error instanceof APIConnectionError) return unreachable(error, target);
  if (error instanceof APIError) return refusal(error as APIError, target);
  if (!(error instanceof BadAnswer)) throw error;
  const values = { name, model: target.model, detail: detailOf(error.message, target.endpoint) };
  const { kind } = error;
  if (kind === 'silent') return retryOnce(errors.silent({ name, seconds: idleTimeoutMs / 1000 }));
  if (kind === 'foreign') return final(wrongAddress(error.message, target));
  return (kind === 'filtered' ? final : temporary)(errors[kind](values));
}

/** What the server said, without the key. It is removed before the cut, which could otherwise leave half of it. */
export function detailOf(said: string, endpoint: Endpoint): string {
  const text = redact(said, endpoint.keys).replace(/\s+/g, ' ');
  return text.length > 500 ? `${text.slice(0, 500)}…` : text || '–';
}

function refusal(error: APIError, target: Target): Diagnosis {
  const { endpoint, model, path } = target;
  // An error inside a stream has no status of its own.
  const status = error.status ?? statusByName(`${error.code} ${error.type}`);
  const detail = detailOf(messageOf(error), endpoint);
  const values = { name: endpoint.name, model, status, detail };
  const clues = cluesOf(error);
  // A browser shows a redirect as status 0.
  if (status < 400) return final(errors.redirected({ name: endpoint.name, url: endpoint.base + path }));
  if (status === 401) return final(endpoint.hasKey ? errors.wrongKey(values) : errors.missingKey(values));
  if (status === 402) return final(errors.noCredit(values));
  if (error.code === 'tool_use_failed') return temporary(errors.badToolCall(values));
  const cause = causes.find(([, pattern]) => pattern.test(clues))?.[0];
  const [, limit, requested] = /per min.*limit (\d+), requested (\d+)/i.exec(clues) ?? [];
  if (Number(requested) > Number(limit)) return final(errors.overMinuteLimit(values));
  const perMinute = isPerMinute(clues, endpoint);
  if ((status === 429 && cause !== 'noCredit') || (perMinute && [413, 429].includes(status))) {
    return { ...temporary(errors.rateLimited(values)), perMinute };
  }
  if (cause && (cause !== 'needsResponses' || path === '/chat/completions')) return final(errors[cause](values));
  const isElsewhere = status === 404 || status === 405 || /unexpected endpoint/i.test(clues);
  if (isElsewhere) return final(wrongAddress(messageOf(error), target));
  if (status === 403) return final(errors.forbidden(values));
  if (status === 413) return final(errors.contextTooLong(values));
  const mayPass = status >= 500 || status === 408 || status === 409;
  return mayPass ? temporary(errors.serverError(values)) : final(errors.refused(values));
}

/** Alibaba words its limit of tokens a minute as OpenAI words an empty account. */
function isPerMinute(clues: string, { preset }: Endpoint): boolean {
  if (/free (allocated )?(quota|tier)/i.test(clues)) return false;
  if (preset.id === 'qwen' && clues.includes('insufficient_quota')) return true;
  return /per min|#token-limit|allocated quota/i.test(clues);
}

function statusByName(name: string): number {
  if (name.includes('rate_limit')) return 429;
  if (name.includes('authentication_error')) return 401;
  if (name.includes('billing_error')) return 402;
  if (name.includes('permission_error')) return 403;
  if (name.includes('request_too_large')) return 413;
  return name.includes('invalid_') ? 400 : 500;
}

export function wrongAddress(said: string, { endpoint, path }: Target): Failure {
  const { name, base, preset } = endpoint;
  const values = { name, url: base + path, detail: detailOf(said, endpoint) };
  if (base === preset.baseURL || /\/v\d/.test(new URL(base).pathname)) return errors.notAnAPI(values);
  const suggestion = preset.baseURL.startsWith(base) ? preset.baseURL : `${base.replace(preset.ownAPI ?? '', '')}/v1`;
  return errors.missingV1({ ...values, suggestion });
}

function unreachable(error: APIConnectionError, { endpoint }: Target): Diagnosis {
  const { name, base: url } = endpoint;
  if (error.cause instanceof FlowError) {
    // Only the local relay names a cause.
    const { code, message: detail } = error.cause.failure;
    if (code === 'network.dropped') return temporary(errors.broken({ name }));
    return code.startsWith('network.')
      ? retryOnce(errors.unreachable({ name, url, detail }))
      : final(error.cause.failure);
  }
  if (typeof location === 'undefined') {
    let root: Error & { code?: unknown } = error;
    while (root.cause instanceof Error) root = root.cause;
    if (root.code === 'ECONNRESET' || root.code === 'UND_ERR_SOCKET') return temporary(errors.broken({ name }));
    return retryOnce(errors.unreachable({ name, url, detail: detailOf(root.message || String(root.code), endpoint) }));
  }
  // A browser tells a script nothing about why a request failed, so the addresses are all there is to go by.
  const values = { name, url, page: location.origin };
  if (isLocal(new URL(url).hostname)) {
    const cause = errors.localDown(values);
    return retryOnce(isLocal(location.hostname) ? cause : errors.localBlocked({ cause }));
  }
  if (location.protocol === 'https:' && url.startsWith('http:')) return final(errors.insecure(values));
  return retryOnce(errors.blocked(values));
}

function isLocal(host: string): boolean {
  return /^(localhost|\[::1\]|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+|.+\.(local|localhost))$/.test(host);
}
