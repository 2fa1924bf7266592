import type { Path } from '../../json.ts';
import { reads } from '../../references/parse.ts';
import { problemTexts } from '../errors.ts';
import { calledBy } from '../groups.ts';
import { describeObject } from '../json-schema.ts';
import { isTool, setupOf, type FindPlan, type PlanNode } from '../plan.ts';
import { resourcesOf } from '../resources.ts';
import type { Inspection } from './find.ts';

/** Checks that something reads each of a node's stated parameters and inputs, so that no value is lost on the way. */
export function checkValuesAreRead(planNode: PlanNode, { findPlan, report }: Inspection): void {
  const { kind, node, config, step } = planNode;
  const stated = isTool(planNode) && !kind?.offers && !kind?.sendsArguments ? node.tool?.parameters : undefined;
  if (!kind || kind.ending || (!stated && planNode.inputs.length === 0)) return;
  const { subflow } = resourcesOf(planNode);
  if (subflow) {
    const target = findPlan(subflow.id, subflow.version);
    if (target?.startedBy !== 'flow') return;
    // The field may have been renamed, and would then be left to the model or to its default.
    const fields = new Set(target.fields.map(({ name }) => name));
    for (const [input] of planNode.inputs.filter(([name]) => !fields.has(name)))
      report(planNode, { at: ['inputs', input], failure: problemTexts.strayInput({ input, flow: target.flow.name }) });
  }
  const scripts = kind.scripts?.(config).map(({ code }) => code) ?? [];
  const names = namesRead(planNode, findPlan);
  if (names.has(undefined) || scripts.some(takesAll)) return;
  const isRead = (name: string): boolean => names.has(name) || scripts.some((script) => mentions(script, name));

  // A script is handed every input, so one that it leaves alone is no more than an unused variable.
  for (const [input] of subflow || scripts.length > 0 ? [] : planNode.inputs)
    if (!isRead(input))
      report(planNode, { at: ['inputs', input], failure: problemTexts.unreadInput({ input }), warning: true });
  if (!stated) return;

  const { properties, open, patterns } = describeObject([stated], stated);
  const at: Path = subflow ? ['inputs'] : ['tool', 'parameters'];
  // The script of a step may be reading the step's own value where the model's was meant.
  const harmless = scripts.length > 0 && !(step && planNode.inputs.some(([name]) => !properties.has(name)));
  for (const name of properties.keys())
    if (!isRead(name))
      report(planNode, {
        at: subflow ? at : [...at, 'properties', name],
        failure: problemTexts.unreadParameter({ name }),
        ...(harmless && { warning: true }),
      });
  if ((open || patterns.length > 0) && scripts.length === 0)
    report(planNode, { at, failure: problemTexts.unreadFurther() });
}

/** The inputs that the kind asks for or a reference reads. Undefined stands for a reference to all of them. */
function namesRead(planNode: PlanNode, findPlan: FindPlan): Set<string | undefined> {
  const references = [
    ...planNode.references.filter(({ reference }) => reads(reference, 'inputs')),
    ...calledBy(planNode).flatMap((used) => used.references.filter(({ reference }) => reads(reference, 'caller'))),
  ];
  return new Set([
    ...(planNode.kind?.inputs?.(setupOf(planNode, findPlan)) ?? []).map(({ name }) => name),
    ...references.map(({ reference }) => reference.path[0]?.toString()),
  ]);
}

/** Whether `inputs` is used in any way but `inputs.a` or `{ a } = inputs`. */
function takesAll(script: string): boolean {
  return /\binputs\b(?!\s*\??\.\s*[^\s[])/.test(script.replace(/\{[^{}.]*\}\s*=\s*inputs\b/g, ''));
}

function mentions(script: string, name: string): boolean {
  return new RegExp(`(?<![\\w$])${name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')}(?![\\w$])`).test(script);
}
