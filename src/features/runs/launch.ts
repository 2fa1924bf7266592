import type { JsonObject } from '../../core/json.ts';
import { countMarks } from '../../core/references/redactions.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { toast } from '../../ui/overlays/toast.tsx';
import { analysisStore, currentProgram, planNodeOf } from '../../workspace/analysis.ts';
import { messageBox } from '../../workspace/chat/drafts.ts';
import { latestRun } from '../../workspace/runs/history.ts';
import { startRun } from '../../workspace/runs/start.ts';
import { reveal, showDrawer } from '../../workspace/view.ts';
import { openOverlay } from '../editor/overlays.tsx';
import { t } from './debugger-messages.ts';

export async function launch(askForInputs: boolean): Promise<void> {
  if (!isReady()) return;
  if (currentProgram().main.startedBy === 'chat') {
    showDrawer('chat');
    return messageBox.current?.focus();
  }
  const inputs = await gatherInputs(askForInputs);
  if (inputs) await startRun({ inputs, onStart: () => showDrawer('trace') });
}

/** Whether the open flow can run. If not, it leads to the reason. */
export function isReady(): boolean {
  const { program, problems } = analysisStore.getState();
  const blockers = problems.filter(({ warning }) => !warning);
  const [first] = blockers;
  if (first) {
    reveal(first.nodeId, first.at);
    const node = planNodeOf(first.nodeId)!.node.name;
    toast(t('fixFirst', { count: blockers.length, node, problem: describeFailure(first.failure) }), {
      tone: 'warning',
    });
    return false;
  }
  const hasSteps = program.main.nodes.some(({ step }) => step);
  if (!hasSteps) toast(t('emptyFlow'));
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
  return openOverlay(async () => (await import('./inputs-dialog.tsx')).InputsDialog, {
    flowName: flow.name,
    fields,
    remembered,
    alone,
  });
}

/** Earlier inputs, less those for fields that the open flow no longer has. */
export function stillDeclared(inputs: JsonObject = {}): JsonObject {
  const { fields } = currentProgram().main;
  return Object.fromEntries(Object.entries(inputs).filter(([name]) => fields.some((field) => field.name === name)));
}
