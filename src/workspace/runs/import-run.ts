import { Plan } from '../../core/flow/plan.ts';
import { newId } from '../../core/new-id.ts';
import { kinds } from '../../nodes/kinds.ts';
import { summarize, type RunData } from '../../runtime/runs/run-data.ts';
import { serializeRun } from '../../runtime/runs/stored-run.ts';
import { putRun } from '../../storage/runs.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';

/** Adds a run from elsewhere to the history of the flow that its own flow was imported as. Gives its id there. */
export async function importRun({ file, trace, recording, ...rest }: RunData, flowId: string): Promise<string> {
  const [main, ...subflows] = file.flows;
  for (const { subject, inMain } of trace.spans.values()) if (inMain) subject.flowId = flowId;
  const run: RunData = {
    ...rest,
    // The file's own ids could name a run of this browser, and take its place.
    id: newId(),
    recording: { ...recording, basedOn: undefined, family: undefined },
    file: { ...file, flows: [{ ...main, id: flowId }, ...subflows] },
    trace,
  };
  const plan = new Plan(run.file.flows[0], kinds);
  const { text, bytes } = await serializeRun(run, plan, cleanRecord);
  await putRun({ ...summarize(run, plan, cleanRecord), ...(run.interrupted && { status: 'running' }), bytes }, text);
  return run.id;
}
