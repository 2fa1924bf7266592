import { answerText } from '../../core/agent/conversation.ts';
import { rootSpan } from '../../core/engine/events.ts';
import type { RunResult } from '../../core/engine/run.ts';
import type { Trace } from '../../core/engine/trace.ts';
import { describeValue, mapFiles } from '../../core/files/file.ts';
import type { Plan } from '../../core/flow/plan.ts';
import type { FlowFile } from '../../core/flow/types.ts';
import { objectOf, type Json } from '../../core/json.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import type { Entry, Start } from '../recording/entry.ts';
import type { Known, Part } from '../recording/reuse-plan.ts';
import type { Clean } from '../recording/tape.ts';

/** How a run came about. */
export type RunMode = 'run' | 'replay' | 'fork' | 'tool' | Part['kind'];

export interface ForkedSetting {
  /** The node's flow, if that is a subflow. */
  subflowId?: string;
  nodeId: string;
  key: string;
  was?: Json;
}

/** What it takes to run a run again. History stores it under these keys. */
export interface RunRecording {
  way: RunMode;
  start: Start;
  known?: Known;
  /** `known` or the earlier turns come from a stored run, which lost a secret there. */
  lostSecret?: boolean;
  only?: string[];
  /** The iterations whose replies stand whatever the agent's settings are. */
  standing?: string[];
  /** The settings that forks have changed. Their new values are in the run's file. */
  forked?: ForkedSetting[];
  entries: Entry[];
  /** Entries of the runs that it built on, which it did not come to itself. */
  carried: Entry[];
  /** The connections' models at the time. */
  models?: string;
  /** The id of the run that it built on. */
  basedOn?: string;
  /** The id of the first run in that line. Unset for that run itself. */
  family?: string;
  /** It or a run that it built on was interrupted, so calls may have been made that no entry tells of. */
  incomplete?: boolean;
}

/** A run, under way or ended. */
export interface RunData {
  readonly id: string;
  /** The flow and its subflows as they were. */
  readonly file: FlowFile;
  readonly trace: Trace;
  recording: RunRecording;
  result: RunResult | undefined;
  /** The tab or process that ran it was closed before it ended. */
  interrupted: boolean;
}

/** What a store must tell of a run, so that its relatives do not repeat what it changed. */
export interface RunState {
  id: string;
  /** Stays `running` if the run was interrupted. */
  status: 'running' | RunResult['status'];
  /** Shared by a run and all that build on it. */
  family: string;
  /** It holds a call that changes something. */
  changed: boolean;
}

/** What history lists of a run. */
export interface RunSummary extends RunState {
  /** The flow's id. */
  ownerId: string;
  way: string;
  /** The start of its message or inputs, and of its answer or error. */
  asked: string;
  answered: string;
  startedAt: number;
  durationMs?: number;
  tokens?: number;
  /** 0 once the run is deleted. */
  bytes: number;
  starred?: boolean;
}

const summaryLength = 160;

export function familyOf({ id, recording }: RunData): string {
  return recording.family ?? id;
}

export function runState(run: RunData): RunState {
  const changed = run.recording.entries.some(({ changes }) => changes);
  return { id: run.id, status: run.result?.status ?? 'running', family: familyOf(run), changed };
}

export function mayHaveChanged({ changed, status }: RunState): boolean {
  return changed || status === 'running';
}

export function summarize(run: RunData, { flow, triggers }: Plan, clean: Clean): Omit<RunSummary, 'bytes'> {
  const { trace, result, recording } = run;
  const { message, files = [], inputs = {} } = recording.start;
  // The defaults are part of what was asked, and only the trigger's output has them.
  const triggered = triggers[0] && trace.nodes.get(triggers[0].node.id)?.ending?.output;
  const fields = Object.keys(inputs).length > 0 ? inputs : (triggered ?? {});
  const [asked = '', answered = ''] = clean([
    (message === undefined ? Object.values(fields) : [message, ...files])
      .map(describeValue)
      .filter(Boolean)
      .join(' · '),
    result?.error
      ? describeFailure(result.error)
      : answerText(
          result?.files ? objectOf(mapFiles(result.output, describeValue)) : (result?.output ?? {}),
          flow,
          kinds,
        ),
  ]).map((text) => text.slice(0, summaryLength));
  return {
    ...runState(run),
    ownerId: flow.id,
    way: recording.way,
    asked,
    answered: answered.replaceAll('**', ''),
    startedAt: trace.span(rootSpan).startedAt,
    durationMs: result?.durationMs,
    tokens: result?.usage?.total_tokens,
  };
}
