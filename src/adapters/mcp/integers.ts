import { createParser, type EventSourceParser } from 'eventsource-parser';
import { stringify } from 'lossless-json';
import { withBigInts } from '../../core/integers.ts';
import { isObject, tryParseJson, type Json, type Path } from '../../core/json.ts';

// The client library writes and reads JSON with doubles, so the transport carries larger integers past it.

/** In a call: the paths of its big integers. In a result's `_meta`: the structured content with those as text. */
export const integersKey = 'tabloom/integers';

/** A call's JSON with its big integers as numbers, and without the key. */
export function withBareIntegers(body: string): string {
  if (!body.includes(integersKey)) return body;
  const message = JSON.parse(body) as { params: { arguments: Json; [integersKey]?: Path[] } };
  const { [integersKey]: integers = [], ...params } = message.params;
  return stringify({ ...message, params: { ...params, arguments: withBigInts(params.arguments, integers) } })!;
}

/** A result's JSON with the exact copy added. The original stays, to be checked against the tool's output schema. */
export function withExactCopy(body: string): string {
  const message = /\d{16}/.test(body) ? tryParseJson(body) : undefined;
  if (!isObject(message) || !isObject(message.result)) return body;
  const { structuredContent, _meta: meta } = message.result;
  if (structuredContent === undefined) return body;
  const { result } = JSON.parse(body) as { result: object };
  const _meta = { ...(isObject(meta) && meta), [integersKey]: structuredContent };
  return JSON.stringify({ ...message, result: { ...result, _meta } });
}

/** The same for each event of a stream. `hear` gets each before the client does. */
export function withExactCopies(
  events: ReadableStream<Uint8Array<ArrayBuffer>>,
  hear: (data: string) => void,
): ReadableStream<Uint8Array> {
  let parser: EventSourceParser;
  const rewrite = new TransformStream<string, string>({
    start(output) {
      parser = createParser({
        onRetry: (ms) => output.enqueue(`retry: ${ms}\n`),
        onEvent({ id, event = 'message', data }) {
          hear(data);
          const lines = withExactCopy(data).replaceAll('\n', '\ndata: ');
          output.enqueue(`${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${lines}\n\n`);
        },
      });
    },
    transform: (text) => parser.feed(text),
  });
  return events.pipeThrough(new TextDecoderStream()).pipeThrough(rewrite).pipeThrough(new TextEncoderStream());
}
