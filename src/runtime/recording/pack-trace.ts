import type { Exchange, SpanRecord } from '../../core/engine/trace.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Delta, DeltaReader, DeltaWriter } from './delta.ts';
import type { Entry } from './entry.ts';
import { packEntry, unpackEntry, type PackedEntry } from './pack.ts';

type PackedExchange = PackedEntry & { sent?: { url: string; body: Delta; provider?: string } };

export type PackedSpan = Omit<SpanRecord, 'exchanges'> & { exchanges: PackedExchange[] };

export function packSpan(span: SpanRecord, writer: DeltaWriter): PackedSpan {
  const exchanges = span.exchanges.map(({ sent, ...exchange }) => ({
    ...packEntry({ ...exchange, span: span.key, request: exchange.request ?? {} } as Entry, writer),
    sent: sent && { ...sent, body: writer.write(sent.body as JsonObject, 'sent', span.key) },
  }));
  return { ...span, exchanges };
}

export function unpackSpan(span: PackedSpan, reader: DeltaReader): SpanRecord {
  const exchanges = span.exchanges.map(({ sent, ...exchange }) => {
    const { effect, request, response } = unpackEntry(exchange, reader);
    return { effect, request, response, sent: sent && { ...sent, body: reader.read(sent.body) } } as Exchange;
  });
  return { ...span, exchanges };
}
