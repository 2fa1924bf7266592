import { nextTask } from '../../adapters/host/sleep.ts';
import type { Conversation, Turn } from '../../core/agent/conversation.ts';
import type { RunResult } from '../../core/engine/run.ts';
import { conversationState } from '../../core/engine/state.ts';
import { Trace } from '../../core/engine/trace.ts';
import { FlowError } from '../../core/failure.ts';
import { migrateFile } from '../../core/flow/migrate.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { Json, JsonObject } from '../../core/json.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { TimeSlicer } from '../../core/time-slicer.ts';
import { DeltaReader, DeltaWriter } from '../recording/delta.ts';
import { packEntry, packSpan, unpackEntry, unpackSpan, type PackedEntry, type PackedSpan } from '../recording/pack.ts';
import { RepeatReader, RepeatWriter } from '../recording/repeats.ts';
import type { Clean } from '../recording/tape.ts';
import { errors } from './errors.ts';
import { mostRunBytes } from './history.ts';
import { turnsInReach, withinReach } from './recent-turns.ts';
import type { RunData, RunRecording } from './run-data.ts';

/**
 * A stored run is JSON Lines: its flow file, this, then a line for each entry, carried entry, earlier turn and span.
 * In version 1 the file was part of this line, and repeated values were written out.
 */
interface Head {
  recording: Omit<RunRecording, 'entries' | 'carried'>;
  counts: [entries: number, carried: number, turns: number];
  result: RunResult | undefined;
  savedAt: number;
  /** How often the user wrote the redaction mark in the inputs and message. Any more stand for removed secrets. */
  typedMarks?: number;
  /** Likewise in the given outputs and the earlier turns. */
  givenMarks?: number;
}

/** Shared by the runs that are stored at the same time, or all their slices would come between a click and its frame. */
const slicer = new TimeSlicer(5, nextTask);

/** Works in slices, so that a large run never holds up the page. `plan` is that of the run's main flow. */
export async function serializeRun(
  { file, trace, result, recording: { entries, carried, ...recording } }: RunData,
  plan: Plan,
  clean: Clean,
): Promise<{ text: string; bytes: number }> {
  const writer = new DeltaWriter();
  const repeats = new RepeatWriter(writer.identities);
  const { conversation, inputs, message } = recording.start;
  const turns = conversation?.turns.length ? turnsInReach(plan, conversation) : [];
  const state = conversation && stateBefore(conversation, turns.length);
  const counts: Head['counts'] = [entries.length, carried.length, turns.length];
  const head: Head = {
    recording: {
      ...recording,
      start: { ...recording.start, conversation: conversation && { ...conversation, state, turns: [] } },
    },
    counts,
    // The spans hold the nodes' outputs.
    result: result && { ...result, nodes: {}, conversation: undefined, checkpoint: undefined },
    savedAt: Date.now(),
    givenMarks: countMarks([recording.known, state, turns]),
    typedMarks: countMarks([inputs, message]),
  };
  const lines: string[] = [];
  const encoder = new TextEncoder();
  let bytes = 0;
  for (const part of [file, head, ...entries, ...carried, ...turns, ...trace.spans.values()]) {
    const packed =
      'effect' in part ? packEntry(part, writer) : 'key' in part ? packSpan(withinReach(part, turns), writer) : part;
    // The flow stays as its author wrote it.
    lines.push(repeats.write(packed, part === file ? (value) => value : clean));
    bytes += encoder.encode(lines.at(-1)).length + 1;
    if (bytes > mostRunBytes) throw new FlowError(errors.tooLarge({ limit: mostRunBytes / 1e6 }));
    const pause = slicer.yieldIfDue();
    if (pause) await pause;
  }
  await nextTask();
  return { text: lines.join('\n'), bytes };
}

/** The state that the turns before the last `count` have left. Undefined if there is none. */
function stateBefore({ state, turns }: Conversation, count: number): JsonObject | undefined {
  const before = conversationState({ state, turns: turns.slice(0, turns.length - count) });
  return Object.keys(before).length > 0 ? before : undefined;
}

function readLines(text: string): unknown[] {
  const lines = text.split('\n').map((line) => JSON.parse(line) as Json);
  const { file, counts } = lines[0] as JsonObject;
  if (counts) return [file, ...lines];
  const repeats = new RepeatReader();
  return lines.map((line) => repeats.read(line));
}

/** A run that had not ended comes back as interrupted. */
export function parseRun(id: string, text: string): RunData {
  const [stored, head, ...parts] = readLines(text);
  const file = migrateFile(stored as JsonObject) as unknown as FlowFile;
  const { recording, counts, result, savedAt, typedMarks = 0, givenMarks = 0 } = head as Head;
  const { start } = recording;
  if (countMarks([start.inputs, start.message]) > typedMarks) start.startIsRedacted = true;
  // The flow still has a default that lost a secret here.
  start.defaults &&= Object.fromEntries(Object.entries(start.defaults).filter(([, value]) => countMarks(value) === 0));
  const reader = new DeltaReader();
  const [entries = [], carried = []] = counts
    .slice(0, 2)
    .map((count) => parts.splice(0, count).map((part) => unpackEntry(part as PackedEntry, reader)));
  if (start.conversation) start.conversation.turns = parts.splice(0, counts[2]) as Turn[];
  if (countMarks([recording.known, start.conversation?.state, start.conversation?.turns]) > givenMarks)
    recording.lostSecret = true;
  const spans = parts.map((part) => unpackSpan(part as PackedSpan, reader));
  const keys = new Set(spans.map(({ key }) => key));
  for (const span of spans) {
    // Spans may have begun while the run was being written.
    span.children = span.children.filter((key) => keys.has(key));
    span.ending ??= { status: 'cancelled' };
    span.endedAt ??= Math.max(savedAt, span.startedAt);
  }
  const durationMs = spans[0]!.endedAt! - spans[0]!.startedAt;
  return {
    id,
    file,
    trace: new Trace(spans),
    recording: { ...recording, entries, carried, incomplete: recording.incomplete || !result },
    result: result ?? { status: 'cancelled', output: {}, error: null, usage: null, durationMs, nodes: {} },
    interrupted: !result,
  };
}
