import { ArrowRightFromLine, ArrowRightToLine, type LucideIcon } from 'lucide-react';
import { Program } from '../../core/flow/program.ts';
import { currentLanguage } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { stepOf } from '../../runtime/recording/entry.ts';
import {
  continuesRun,
  isStepSpan,
  planPart,
  repeatsOf,
  type Part,
  type ReusePlan,
} from '../../runtime/recording/reuse-plan.ts';
import type { Pins } from '../../runtime/runs/rerun.ts';
import type { RunData } from '../../runtime/runs/run-data.ts';
import type { MenuItem } from '../../ui/overlays/menu.tsx';
import { currentProgram, planNodeOf } from '../../workspace/analysis.ts';
import { attempt } from '../../workspace/notices.ts';
import { pinsStore } from '../../workspace/runs/pins.ts';
import { runPart } from '../../workspace/runs/rerun.ts';
import { runsStore } from '../../workspace/runs/store.ts';
import { t } from './messages.ts';

/** Says which of a run's requests a new one with this plan sends again. */
export function describeRepeats(run: RunData, plan: ReusePlan): string {
  const repeats = repeatsOf(run, plan);
  const parts = (['model', 'http', 'change'] as const)
    .filter((sort) => repeats[sort] > 0)
    .map((sort) => t(`repeat_${sort}`, { count: repeats[sort] }));
  const list = new Intl.ListFormat(currentLanguage(), { style: 'narrow' }).format(parts);
  return parts.length > 0 ? t('repeats', { list }) : t('repeatsNothing');
}

/** The same for a part of the open flow. With no run to build on, nothing has been sent before. */
export function describePart(
  part: Part,
  run = runsStore.getState().shown,
  pins = pinsStore.getState(),
): string | undefined {
  if (!run?.result) return undefined;
  // The trace stays while one of its subflows is open. The run's own flow and pins then stand in for the open ones.
  const isOpen = currentProgram().main.flow.id === run.file.flows[0].id;
  const { main } = isOpen ? currentProgram() : new Program(run.file, kinds);
  if ('nodeId' in part && !main.byId.has(part.nodeId)) return undefined;
  const plan = planPart(main, part, run, isOpen ? pins : pinsOf(run));
  const sent = describeRepeats(run, plan);
  return plan.only && continuesRun(part) ? t('withinScope', { sent }) : sent;
}

function pinsOf({ recording: { known = [] } }: RunData): Pins {
  return new Map(known.filter(([span]) => isStepSpan(span)).map(([span, output]) => [stepOf(span), output]));
}

/** The ways to run at a node, for its menu. Re-run needs a run to go on with. */
export function nodeRunItems(nodeId: string): MenuItem[] {
  const node = planNodeOf(nodeId);
  return [
    node?.step && partItem({ kind: 'upTo', nodeId }, t('runUpTo'), ArrowRightToLine),
    node?.active &&
      runsStore.getState().shown?.result &&
      partItem({ kind: 'from', nodeId }, t('rerunFrom'), ArrowRightFromLine),
  ];
}

function partItem(part: Part, label: string, icon: LucideIcon): MenuItem {
  return { label, icon, hint: describePart(part), onSelect: () => attempt(() => runPart(part)) };
}
