import { inputNames } from '../../core/engine/start.ts';
import { findProblems } from '../../core/flow/problems/find.ts';
import type { JsonObject } from '../../core/json.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { currentProgram, settledAnalysis } from '../analysis.ts';
import { messageBox } from '../chat/chat-state.ts';
import { askForInputs } from '../host.ts';
import { notify } from '../notices.ts';
import { reveal, showDrawer } from '../view.ts';
import { startRun } from './execute.ts';
import { latestRun } from './history.ts';
import { t } from './messages.ts';

export const showTrace = (): void => showDrawer('trace');

/** Runs the open flow, or leads to what it needs first: its problems, the chat, or a form of its fields. */
export async function runOpenFlow(alwaysAsk = false): Promise<void> {
  if (!isReady()) return;
  if (currentProgram().main.startedBy === 'chat') {
    showDrawer('chat');
    return messageBox.current?.focus();
  }
  const inputs = await gatherInputs(alwaysAsk);
  if (inputs) await startRun({ inputs, onStart: showTrace });
}

/** Whether the open flow can run. If not, it leads to the reason. */
export function isReady(): boolean {
  const { program, problems } = settledAnalysis(findProblems);
  const blockers = problems.filter(({ warning }) => !warning);
  const [first] = blockers;
  if (first) {
    reveal(first.nodeId, first.at);
    const node = currentProgram().main.node(first.nodeId).node.name;
    notify(t('fixFirst', { count: blockers.length, node, problem: describeFailure(first.failure) }), {
      tone: 'warning',
    });
    return false;
  }
  const hasSteps = program.main.nodes.some(({ step }) => step);
  if (!hasSteps) notify(t('emptyFlow'));
  return hasSteps;
}

/** The defaults, or what the user fills in where those are not enough. Undefined if they back out. */
export async function gatherInputs(alwaysAsk: boolean): Promise<JsonObject | undefined> {
  const { fields, startedBy, flow } = currentProgram().main;
  const lacksValue = fields.some((field) => field.required && (field.default ?? null) === null);
  const alone = startedBy === 'flow';
  if (fields.length === 0 || !(alwaysAsk || lacksValue || alone)) return {};
  const start = (await latestRun(flow.id))?.recording.start;
  // A value that lost a secret in history must be entered again, or the form would pass the mark on as typed text.
  const whole = Object.entries(start?.inputs ?? {}).filter(
    ([, value]) => !start?.startIsRedacted || !countMarks(value),
  );
  const remembered = stillDeclared(Object.fromEntries(whole));
  return askForInputs({ flowName: flow.name, fields, remembered, alone });
}

/** Earlier inputs, less those for fields that the open flow no longer has. */
export function stillDeclared(inputs: JsonObject = {}): JsonObject {
  const names = inputNames(currentProgram().main);
  return Object.fromEntries(Object.entries(inputs).filter(([name]) => names.has(name)));
}
