import * as z from 'zod/mini';
import type { Exchange, SpanRecord } from '../../core/engine/trace.ts';
import type { Failure } from '../../core/failure.ts';
import { isFile, type FileValue } from '../../core/files/file.ts';
import { json, jsonObject, whole } from '../../core/flow/shape.ts';
import { isObject, type JsonObject } from '../../core/json.ts';
import { isKnownRegion } from '../start.ts';
import { DeltaReader, DeltaWriter, type Delta } from './delta.ts';
import { entropyOf } from './draws.ts';
import type { Entry } from './entry.ts';

export type PackedEntry = Omit<Entry, 'request'> & { request: Delta };

const failure: z.ZodMiniType<Failure> = z.object({
  code: z.string(),
  values: z.custom<Failure['values']>(isObject),
  message: z.string(),
});

const fileList = z.optional(z.array(z.custom<FileValue>(isFile)));

const packedEntry: z.ZodMiniType<PackedEntry> = z.object({
  span: z.string(),
  effect: z.enum([
    'model',
    'http',
    'code',
    'knowledge',
    'document',
    'state',
    'mcpTools',
    'mcpCall',
    'approve',
    'ask',
    'moment',
  ]),
  request: z.object({
    own: jsonObject,
    base: z.optional(whole(0)),
    same: z.optional(z.record(z.string(), z.union([z.literal(true), whole(0)]))),
  }),
  response: z.optional(json),
  error: z.optional(failure),
  changes: z.optional(z.string()),
  files: fileList,
  waiting: z.optional(z.boolean()),
});

const region = z
  .object({ timeZone: z.optional(z.string()), locale: z.optional(z.string()) })
  .check(z.refine(isKnownRegion));

/** A run in a file: what it was started with, and its effects. */
export const packedRun = z.object({
  inputs: z._default(jsonObject, {}),
  defaults: z.optional(jsonObject),
  region: z.optional(region),
  message: z.optional(z.string()),
  files: fileList,
  entries: z._default(z.array(packedEntry), []),
});

/** An entry as it is stored. The caller redacts its Host's secrets from the result. */
export function packEntry(entry: Entry, writer: DeltaWriter): PackedEntry {
  return { ...entry, request: writer.write(entry.request, entry.effect, entry.span) };
}

export function unpackEntry(entry: PackedEntry, reader: DeltaReader): Entry {
  return { ...entry, request: reader.read(entry.request) };
}

/** A span below a tool call, as in `run/agent/1/0-quote/tax`. */
const insideTool = /\/\d+-[^/]+\//;

/**
 * For replay only, which runs code again. So it needs of code only its entropy and its failures, and the values inside
 * a tool, which tell a broken tool from an edited request.
 */
export function packRuns<Run extends { entries: Entry[] }>(
  runs: readonly Run[],
): (Omit<Run, 'entries'> & { entries: PackedEntry[] })[] {
  const writer = new DeltaWriter();
  const isTelling = (entry: Entry): boolean =>
    entry.effect === 'code' && (insideTool.test(entry.span) || (entry.error ?? entropyOf(entry)) !== undefined);
  return runs.map((run) => {
    // A span's scripts stay or go together, since an edited one is found by its place among them.
    const spans = new Set(run.entries.filter(isTelling).map(({ span }) => span));
    const needed = run.entries.filter(({ effect, span }) => effect !== 'code' || spans.has(span));
    return { ...run, entries: needed.map(({ drawn: _drawn, ...entry }) => packEntry(entry, writer)) };
  });
}

export function unpackRuns<Run extends { entries: PackedEntry[] }>(
  runs: readonly Run[],
): (Omit<Run, 'entries'> & { entries: Entry[] })[] {
  const reader = new DeltaReader();
  return runs.map((run) => ({ ...run, entries: run.entries.map((entry) => unpackEntry(entry, reader)) }));
}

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
