import type { Exchange, SpanRecord } from '../../core/engine/trace.ts';
import type { JsonObject } from '../../core/json.ts';
import type { Delta, DeltaReader, DeltaWriter } from './delta.ts';
import type { Entry } from './entry.ts';
import { packEntries, unpackEntries, type PackedEntry } from './pack.ts';

type PackedExchange = PackedEntry & { sent?: { url: string; body: Delta } };

export type PackedSpan = Omit<SpanRecord, 'exchanges'> & { exchanges: PackedExchange[] };

export function packSpans(spans: Iterable<SpanRecord>, writer: DeltaWriter): PackedSpan[] {
  return Array.from(spans, (span) => ({
    ...span,
    exchanges: span.exchanges.map(({ sent, ...exchange }) => ({
      ...packEntries([{ ...exchange, span: span.key, request: exchange.request ?? {} } as Entry], writer)[0]!,
      sent: sent && { url: sent.url, body: writer.write(sent.body as JsonObject, 'sent', span.key) },
    })),
  }));
}

export function unpackSpans(spans: readonly PackedSpan[], reader: DeltaReader): SpanRecord[] {
  return spans.map((span) => ({
    ...span,
    exchanges: span.exchanges.map(({ sent, ...exchange }) => {
      const { effect, request, response } = unpackEntries([exchange], reader)[0]!;
      return { effect, request, response, sent: sent && { url: sent.url, body: reader.read(sent.body) } } as Exchange;
    }),
  }));
}
