import { BaseAnthropic } from '@anthropic-ai/sdk/client';
import { cached } from '../../../core/cached.ts';
import { limits } from '../../../core/limits.ts';
import type { Adjustment } from '../adjustments.ts';
import type { Endpoint } from '../endpoint.ts';
import type { Protocol } from '../exchange.ts';
import { incomingOf, type Incoming, type Outgoing } from '../transport.ts';
import { MessagesReader } from './reader.ts';
import { messagesBody } from './request.ts';

export const messages: Protocol = {
  path: '/messages',
  body: messagesBody,
  reader: (report) => new MessagesReader(report),
  adjustments,
  send: (endpoint, path, body, signal) =>
    cached(clients, endpoint, () => new Client(endpoint))
      .request({ method: 'post', path, body, signal })
      .asResponse()
      .then(incomingOf),
};

const clients = new WeakMap<Endpoint, Client>();

type Built = Awaited<ReturnType<BaseAnthropic['buildRequest']>>;

/** Sends through the connection, so that headers, redirects and failures are handled as for every other provider. */
class Client extends BaseAnthropic {
  constructor(private readonly endpoint: Endpoint) {
    // Given a key, the SDK looks for none in the environment or in files. This one is never sent.
    super({
      baseURL: endpoint.base,
      apiKey: 'unused',
      dangerouslyAllowBrowser: true,
      maxRetries: 0,
      logLevel: 'off',
      openTelemetry: false,
    });
  }

  /** The body is JSON text already, and the SDK's headers would hold what it read from the environment. */
  override async buildRequest({ path, body, signal }: Parameters<BaseAnthropic['buildRequest']>[0]): Promise<Built> {
    return { req: { method: 'POST', body, signal } as Built['req'], url: this.baseURL + path, timeout: limits.timerMs };
  }

  override async fetchWithTimeout(url: RequestInfo, init: RequestInit | undefined): Promise<Response> {
    const { body, signal } = init as Outgoing;
    return responseOf(await this.endpoint.send(url as string, body, signal));
  }
}

/** The SDK takes only a `Response`. */
function responseOf({ headers, body }: Incoming): Response {
  const chunks = body[Symbol.asyncIterator]();
  const stream = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await chunks.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
  return new Response(stream, { headers });
}

const fixed: Adjustment[] = [
  { parameter: 'temperature', when: /temperature/i, change: { temperature: false } },
  {
    parameter: 'thinking: adaptive',
    when: /adaptive\W* (thinking )?is not supported|tag 'adaptive'|not support the effort/i,
    change: { thinkingBudget: true },
  },
  {
    parameter: 'thinking: enabled',
    when: /thinking\.type\.enabled\W* is not supported/,
    change: { thinkingBudget: false },
  },
  { parameter: 'thinking: disabled', when: /between_tools/, change: { thinkingOff: 'between_tools' } },
  { parameter: 'reasoningEffort', when: /not support (extended )?thinking/i, change: { effort: undefined } },
  {
    parameter: 'signature',
    when: /(signature|data)\W+in\W+(redacted_)?thinking|thinking.*cannot be modified/i,
    change: { returnReasoning: false },
    once: true,
  },
  // Older models cannot start to think in a round of tools that began without.
  {
    parameter: 'thinking',
    when: /expected `thinking`|must start with a thinking block/i,
    change: { effort: undefined },
    once: true,
  },
  {
    parameter: 'output_config',
    when: /not support (output.format|structured output)|output_config(\.format)?: extra/i,
    change: { structuredOutput: 'none' },
  },
  {
    parameter: 'output_config.format',
    when: /output.(config\.)?format|grammar|schemas? (is too|contains?)/i,
    change: { structuredOutput: 'none' },
    once: true,
  },
];

/** A refusal of the usual token limit names the model's own, or the room that is left in its context. */
function adjustments(clues: string): Adjustment[] {
  const overModel = /max_tokens: \d+ > (\d+)/;
  const overContext = /exceed context limit: (\d+) \+ \d+ > (\d+)/;
  const most = Number(overModel.exec(clues)?.[1]);
  const [, used, context] = overContext.exec(clues) ?? [];
  const room = Number(context) - Number(used);
  if (most > 0) return [{ parameter: 'max_tokens', when: overModel, change: { mostTokens: most } }];
  if (room > 0)
    return [{ parameter: 'input + max_tokens', when: overContext, change: { mostTokens: room }, once: true }];
  return fixed;
}
