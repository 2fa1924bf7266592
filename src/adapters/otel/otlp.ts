import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';
import { cached } from '../../core/cached.ts';
import type { SpanRecord, Trace } from '../../core/engine/trace.ts';
import { toText, type Json, type JsonObject } from '../../core/json.ts';
import { describeSpan, type Attributes } from './gen-ai.ts';

const spanKinds = { internal: 1, client: 3 };
const errorStatus = 2;
const doubles = ['gen_ai.request.temperature', 'gen_ai.response.time_to_first_chunk'];

/**
 * A trace as an OTLP/JSON export request, fit to POST to a collector's /v1/traces.
 * That encoding wants ids in hex, enums as numbers and 64-bit integers as decimal text.
 */
export function toOtlp(trace: Trace, conversationId?: string): JsonObject {
  const traceId = bytesToHex(randomBytes(16));
  const ran = [...trace.spans.values()].filter(({ ending }) => ending?.status !== 'skipped' || ending.error);
  const ids = new Map<string, string>();
  const idOf = (key: string): string => cached(ids, key, () => bytesToHex(randomBytes(8)));
  const spans = ran.map((span) => {
    const { key, parent, subject, startedAt, endedAt = startedAt, ending } = besideItsCalls(span, trace);
    const { name, client, attributes } = describeSpan(span, trace);
    return {
      traceId,
      spanId: idOf(key),
      ...(parent !== null && { parentSpanId: idOf(parent) }),
      name: name.toWellFormed(),
      kind: client ? spanKinds.client : spanKinds.internal,
      startTimeUnixNano: nanoseconds(startedAt),
      endTimeUnixNano: nanoseconds(endedAt),
      attributes: keyValues({
        ...attributes,
        'gen_ai.conversation.id': attributes['gen_ai.operation.name'] ? conversationId : undefined,
        'error.type': ending?.error?.code,
        'tabloom.span': key,
        'tabloom.node.id': subject.nodeId,
        'tabloom.node.kind': subject.kind,
        'tabloom.status': ending?.status,
        'tabloom.reused': ending?.reused,
      }),
      events: retriesOf(span),
      status: (ending?.error ? { code: errorStatus, message: ending.error.message.toWellFormed() } : {}) as JsonObject,
    };
  });
  const resource = { attributes: keyValues({ 'service.name': 'tabloom' }) };
  return { resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'tabloom' }, spans }] }] };
}

/** In the conventions, a model's span ends with its reply, and the calls that it asked for stand beside it. */
function besideItsCalls(span: SpanRecord, { spans }: Trace): SpanRecord {
  const firstCall = span.subject.role === 'iteration' && spans.get(span.children[0] ?? '');
  if (firstCall) {
    const reused = span.ending?.reused;
    return { ...span, endedAt: firstCall.startedAt, ending: { status: 'succeeded', reused } };
  }
  const above = spans.get(span.parent ?? '');
  return above?.subject.role === 'iteration' ? { ...span, parent: above.parent } : span;
}

function retriesOf({ waits }: SpanRecord): Json[] {
  return waits.map(({ at, cause }) => ({
    timeUnixNano: nanoseconds(at),
    name: 'tabloom.retry',
    attributes: keyValues({ 'error.type': cause.code, 'tabloom.cause': cause.message }),
  }));
}

function keyValues(attributes: Attributes): Json[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : { key, value: doubles.includes(key) ? { doubleValue: value } : anyValue(value) },
  );
}

function anyValue(value: Json): JsonObject {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === 'number') return { intValue: String(value) };
  return typeof value === 'boolean' ? { boolValue: value } : { stringValue: toText(value).toWellFormed() };
}

function nanoseconds(epochMs: number): string {
  return `${Math.round(epochMs * 1000)}000`;
}
