import { DeltaReader, DeltaWriter } from '../../runtime/recording/delta.ts';
import { packSpan, unpackSpan, type PackedSpan } from '../../runtime/recording/pack-trace.ts';
import { packEntry, unpackEntry, type PackedEntry } from '../../runtime/recording/pack.ts';
import { RepeatReader, RepeatWriter } from '../../runtime/recording/repeats.ts';
import { answerText, type Turn } from '../../core/agent/conversation.ts';
import { rootSpan } from '../../core/engine/events.ts';
import type { RunResult } from '../../core/engine/run.ts';
import { Trace } from '../../core/engine/trace.ts';
import { FlowError } from '../../core/failure.ts';
import { migrateFile } from '../../core/flow/migrate.ts';
import { Plan } from '../../core/flow/plan.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { toText, type Json, type JsonObject } from '../../core/json.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { errors } from '../../storage/errors.ts';
import { mostRunBytes, type RunRecord } from '../../storage/runs.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { endTask } from './pause.ts';
import { turnsInReach, withinReach } from './recent-turns.ts';
import { PageRun, type Recording } from './store.ts';

/**
 * A stored run is JSON Lines: its flow file, this, then a line for each entry, carried entry, earlier turn and span.
 * In version 1 the file was part of this line, and repeated values were written out.
 */
interface Head {
  recording: Omit<Recording, 'entries' | 'carried'>;
  counts: [entries: number, carried: number, turns: number];
  result: RunResult | undefined;
  savedAt: number;
  /** How often the user wrote the redaction mark in the inputs and message. Any more stand for removed secrets. */
  typedMarks?: number;
}

const summaryLength = 160;
const sliceMs = 5;

export function summarize({ id, file, trace, result, recording }: PageRun): Omit<RunRecord, 'bytes'> {
  const { message, inputs = {} } = recording.start;
  // The defaults are part of what was asked, and only the trigger's output has them.
  const fields = Object.keys(inputs).length > 0 ? inputs : triggerOutput(trace);
  const answer = result?.error ? describeFailure(result.error) : answerText(result?.output ?? {}, file.flows[0]);
  const [asked = '', answered = ''] = cleanRecord([
    message ?? Object.values(fields).map(toText).filter(Boolean).join(' · '),
    answer,
  ]).map((text) => text.slice(0, summaryLength));
  return {
    id,
    ownerId: file.flows[0].id,
    status: result?.status ?? 'running',
    way: recording.way,
    family: recording.family ?? id,
    changed: recording.entries.some(({ changes }) => changes),
    asked,
    answered: answered.replaceAll('**', ''),
    startedAt: trace.spans.get(rootSpan)!.startedAt,
    durationMs: result?.durationMs,
    tokens: result?.usage?.total_tokens,
  };
}

function triggerOutput({ nodes }: Trace): object {
  const trigger = [...nodes.values()].find(
    ({ subject }) => subject.kind === 'input' || subject.kind === 'subflow-trigger',
  );
  return trigger?.ending?.status === 'succeeded' ? (trigger.ending.output as object) : {};
}

let slices = Promise.resolve();

/** Runs that are stored at the same time take turns, or all their slices would come between a click and its frame. */
function nextSlice(): Promise<void> {
  return (slices = slices.then(endTask));
}

/** Works in slices, so that a large run never holds up the page. */
export async function serializeRun({
  file,
  trace,
  result,
  recording: { entries, carried, ...recording },
}: PageRun): Promise<{ text: string; bytes: number }> {
  const writer = new DeltaWriter();
  const repeats = new RepeatWriter(writer.identities);
  const { conversation, inputs, message } = recording.start;
  const turns = conversation?.turns.length ? turnsInReach(new Plan(file.flows[0], kinds), conversation) : [];
  const counts: Head['counts'] = [entries.length, carried.length, turns.length];
  const head: Head = {
    recording: {
      ...recording,
      start: { ...recording.start, conversation: conversation && { ...conversation, turns: [] } },
    },
    counts,
    // The spans hold the nodes' outputs.
    result: result && { ...result, nodes: {}, conversation: undefined },
    savedAt: Date.now(),
    typedMarks: countMarks([inputs, message]),
  };
  const lines: string[] = [];
  const encoder = new TextEncoder();
  let bytes = 0;
  let sliceEnd = performance.now() + sliceMs;
  for (const part of [file, head, ...entries, ...carried, ...turns, ...trace.spans.values()]) {
    const packed =
      'effect' in part ? packEntry(part, writer) : 'key' in part ? packSpan(withinReach(part, turns), writer) : part;
    // The flow stays as its author wrote it.
    lines.push(repeats.write(packed, part === file ? (value) => value : cleanRecord));
    bytes += encoder.encode(lines.at(-1)).length + 1;
    if (bytes > mostRunBytes) throw new FlowError(errors.runTooLarge({ limit: mostRunBytes / 1e6 }));
    if (performance.now() < sliceEnd) continue;
    await nextSlice();
    sliceEnd = performance.now() + sliceMs;
  }
  await endTask();
  return { text: lines.join('\n'), bytes };
}

function readLines(text: string): unknown[] {
  const lines = text.split('\n').map((line) => JSON.parse(line) as Json);
  const { file, counts } = lines[0] as JsonObject;
  if (counts) return [file, ...lines];
  const repeats = new RepeatReader();
  return lines.map((line) => repeats.read(line));
}

/** A run that had not ended comes back as interrupted. */
export function parseRun(id: string, text: string): PageRun {
  const [stored, head, ...parts] = readLines(text);
  const file = migrateFile(stored as JsonObject) as unknown as FlowFile;
  const { recording, counts, result, savedAt, typedMarks = 0 } = head as Head;
  const { start } = recording;
  if (countMarks([start.inputs, start.message]) > typedMarks) start.startIsRedacted = true;
  const reader = new DeltaReader();
  const [entries = [], carried = []] = counts
    .slice(0, 2)
    .map((count) => parts.splice(0, count).map((part) => unpackEntry(part as PackedEntry, reader)));
  if (start.conversation) start.conversation.turns = parts.splice(0, counts[2]) as Turn[];
  const spans = parts.map((part) => unpackSpan(part as PackedSpan, reader));
  const keys = new Set(spans.map(({ key }) => key));
  for (const span of spans) {
    // Spans may have begun while the run was being written.
    span.children = span.children.filter((key) => keys.has(key));
    span.ending ??= { status: 'cancelled' };
    span.endedAt ??= Math.max(savedAt, span.startedAt);
  }
  const run = new PageRun(id, file, new Trace(spans));
  const durationMs = spans[0]!.endedAt! - spans[0]!.startedAt;
  run.interrupted = !result;
  run.recording = { ...recording, entries, carried, incomplete: recording.incomplete || !result };
  run.result = result ?? { status: 'cancelled', output: {}, error: null, usage: null, durationMs, nodes: {} };
  return run;
}
