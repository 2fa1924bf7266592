import { isTool, setupOf, type FindPlan, type PlanNode } from '../../core/flow/plan.ts';
import { objectsIn } from '../../core/json-path.ts';
import type { Path } from '../../core/json.ts';
import { reads } from '../../core/references/parse.ts';
import type { Control, KindSettings } from '../../nodes/settings.ts';
import { t } from './messages.ts';

const modules = import.meta.glob<KindSettings>('../../nodes/*/settings.ts', { eager: true, import: 'settings' });

/** By kind, which is the name of its folder. */
const settings = new Map(Object.entries(modules).map(([path, describe]) => [path.split('/').at(-2)!, describe]));

/** The controls of a node's kind, and one more if the node has inputs that they leave out. */
export function formOf(
  planNode: PlanNode,
  findPlan: FindPlan,
): { main: Control[]; advanced: Control[]; undecided: boolean } {
  const { node, config, step, kind } = planNode;
  const form = settings.get(node.kind)?.({ node, config, onlyTool: isTool(planNode) && !step });
  const present = (controls: (Control | false)[] = []): Control[] => controls.filter((control) => control !== false);
  const [main, advanced] = [present(form?.main), present(form?.advanced)];
  const declared = kind?.inputs?.(setupOf(planNode, findPlan)).map(({ name }) => name) ?? [];
  const covered = [...main, ...advanced].some(({ type }) => type === 'inputs');
  const asksForMore = planNode.references.some(({ reference }) => reads(reference, 'inputs')) && step;
  if (!covered && (asksForMore || Object.keys(node.inputs).some((name) => !declared.includes(name))))
    advanced.push({ type: 'inputs', label: t('inputs') });
  return { main, advanced, undecided: form?.undecided ?? false };
}

/** Where a node may hold JavaScript. */
export function codePlaces(planNode: PlanNode, findPlan: FindPlan): Path[] {
  const { main, advanced } = formOf(planNode, findPlan);
  return [...main, ...advanced].flatMap((control): Path[] => {
    if (control.type === 'code') return [['config', control.key]];
    if (control.type !== 'branches') return [];
    return objectsIn(planNode.node.config[control.key]).map((_branch, index) => ['config', control.key, index, 'code']);
  });
}
