import { DeltaReader, DeltaWriter } from '../../adapters/recording/delta.ts';
import { packSpans, unpackSpans, type PackedSpan } from '../../adapters/recording/pack-trace.ts';
import { packEntries, unpackEntries, type PackedEntry } from '../../adapters/recording/pack.ts';
import { answerText } from '../../core/agent/conversation.ts';
import { rootSpan } from '../../core/engine/events.ts';
import type { RunResult } from '../../core/engine/run.ts';
import { Trace } from '../../core/engine/trace.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { toText } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import type { RunRecord } from '../../storage/runs.ts';
import { withoutSecrets } from '../settings/without-secrets.ts';
import { PageRun, type Recording } from './store.ts';

interface StoredRun {
  file: FlowFile;
  recording: Omit<Recording, 'entries' | 'carried'>;
  entries: PackedEntry[];
  carried: PackedEntry[];
  spans: PackedSpan[];
  result: RunResult | undefined;
  savedAt: number;
}

const summaryLength = 160;

export function summarize({ id, file, trace, result, recording }: PageRun): Omit<RunRecord, 'bytes'> {
  const { message, inputs = {} } = recording.start;
  // The defaults are part of what was asked, and only the trigger's output has them.
  const fields = Object.keys(inputs).length > 0 ? inputs : triggerOutput(trace);
  const answer = result?.error ? describeFailure(result.error) : answerText(result?.output ?? {});
  const [asked = '', answered = ''] = withoutSecrets([
    message ?? Object.values(fields).map(toText).filter(Boolean).join(' · '),
    answer,
  ]).map((text) => text.slice(0, summaryLength));
  return {
    id,
    ownerId: file.flows[0].id,
    status: result?.status ?? 'running',
    way: recording.way,
    asked,
    answered,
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

export function serializeRun({ file, trace, result, recording: { entries, carried, ...recording } }: PageRun): string {
  const writer = new DeltaWriter();
  const stored: StoredRun = {
    file,
    recording,
    entries: packEntries(entries, writer),
    carried: packEntries(carried, writer),
    spans: packSpans(trace.spans.values(), writer),
    result,
    savedAt: Date.now(),
  };
  return JSON.stringify(withoutSecrets(stored));
}

/** A run that had not ended comes back as interrupted. */
export function parseRun(id: string, text: string): PageRun {
  const { file, recording, result, savedAt, ...packed } = JSON.parse(text) as StoredRun;
  const reader = new DeltaReader();
  const entries = unpackEntries(packed.entries, reader);
  const carried = unpackEntries(packed.carried, reader);
  const spans = unpackSpans(packed.spans, reader);
  for (const span of spans) {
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
