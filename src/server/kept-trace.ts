import { Trace, type SpanRecord } from '../core/engine/trace.ts';
import type { Plan } from '../core/flow/plan.ts';
import type { FlowFile } from '../core/flow/types.ts';
import type { Json } from '../core/json.ts';
import { roomLeft } from '../runtime/recording/repeats.ts';
import type { Clean } from '../runtime/recording/tape.ts';
import type { RunData } from '../runtime/runs/run-data.ts';
import { parseRun, serializeRun } from '../runtime/runs/stored-run.ts';

// A run's trace and recording as the server keeps them: without the flow's file, which is stored once for all its runs.

type Traced = Pick<RunData, 'trace' | 'recording' | 'result'>;
type Plain = [RunData['recording'], RunData['result'], SpanRecord[]];

const noFile = { format: 'tabloom', version: 2, flows: [] } as unknown as FlowFile;
/** Up to about this size, finding a run's repeated values would take longer than running it, and save little. */
const plainChars = 4000;

/** Empty if it is too large to keep, which must not cost the caller the result. */
export async function writeTrace({ trace, recording, result }: Traced, plan: Plan, clean: Clean): Promise<string> {
  if (trace.spans.size < 100 && !result?.checkpoint) {
    const plain: Plain = [recording, result && { ...result, nodes: {} }, [...trace.spans.values()]];
    const text = roomLeft(plain as unknown as Json, plainChars) >= 0 && JSON.stringify(plain);
    const cleaned = text && clean(plain);
    // Only the full form notes that a secret was removed.
    if (text && (cleaned === plain || JSON.stringify(cleaned) === text)) return text;
  }
  const run = { id: '', file: noFile, trace, recording, result, interrupted: false };
  return serializeRun(run, plan, clean).then(
    ({ text }) => text,
    () => '',
  );
}

export function readTrace(id: string, text: string, file: FlowFile): RunData {
  if (!text.startsWith('[')) return { ...parseRun(id, text), file };
  const [recording, result, spans] = JSON.parse(text) as Plain;
  return { id, file, trace: new Trace(spans), recording, result, interrupted: false };
}
