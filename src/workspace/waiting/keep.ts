import type { Host } from '../../core/engine/host.ts';
import { waitForPerson, type Waiting } from '../../core/engine/waiting.ts';
import { FlowError, toFailure } from '../../core/failure.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import type { JsonObject } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { summarize, type RunRecording } from '../../runtime/runs/run-data.ts';
import { claimWaiting, putWaiting, type WaitingRecord } from '../../storage/waiting.ts';
import { pageHost } from '../host.ts';
import { notify, reportError } from '../notices.ts';
import type { PageRun } from '../runs/store.ts';
import { cleanRecord } from '../settings/stored-secrets.ts';
import { errors } from './errors.ts';

/** What a waiting run goes on from. It does not rest on history, which loses secrets and may be cleared. */
export interface Kept {
  checkpoint: JsonObject;
  /** How the run came about. A batch's row has none. */
  origin?: Pick<RunRecording, 'way' | 'basedOn' | 'family' | 'forked' | 'standing' | 'incomplete'>;
}

const askedLength = 160;

/** The page's Host for work that can be stored while it waits for a person. */
export async function waitingHost(file: FlowFile): Promise<Host> {
  const host = await pageHost(file);
  const ask: Host['ask'] = (question, context) => (question.now ? host.ask : waitForPerson)(question, context);
  return { ...host, ask, approve: waitForPerson };
}

export function keepWaiting(
  record: Omit<WaitingRecord, 'flow' | 'stamp' | 'since'>,
  file: FlowFile,
  kept: Kept,
): Promise<void> {
  const { id, name } = file.flows[0];
  const asked = record.asked.slice(0, askedLength);
  const whole = { ...record, asked, flow: { id, name }, stamp: newId(), since: Date.now() };
  return putWaiting(whole, JSON.stringify(kept), JSON.stringify(file));
}

/** False if it could not be stored, which the user is told. */
export async function keepWaitingRun(
  run: PageRun,
  plan: Plan,
  waiting: Waiting[],
  checkpoint: JsonObject,
): Promise<boolean> {
  const { way, basedOn, family, forked, standing, incomplete, start } = run.recording;
  const { id, ownerId, asked } = summarize(run, plan, cleanRecord);
  // A case's earlier turns are in no chat.
  const conversationId = start.isCase ? undefined : start.conversation?.id;
  const record = { id, ownerId, asked, waiting, fileId: `${id}/flow`, conversationId };
  try {
    await keepWaiting(record, run.file, { checkpoint, origin: { way, basedOn, family, forked, standing, incomplete } });
    return true;
  } catch (error) {
    reportError(new FlowError(errors.notKept({ cause: toFailure(error) })));
    return false;
  }
}

/** Takes a waiting run for this tab. False if it was taken first, which the user is told. */
export async function claim(record: WaitingRecord): Promise<boolean> {
  const isOurs = await claimWaiting(record);
  if (!isOurs) notify(describeFailure(errors.taken()), { tone: 'warning' });
  return isOurs;
}
