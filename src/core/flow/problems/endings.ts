import { nameOfKey } from '../../engine/kind.ts';
import { sameJson } from '../../json.ts';
import { problemTexts } from '../errors.ts';
import type { PlanNode } from '../plan.ts';
import type { Inspection } from './find.ts';
import { runTogether } from './gates.ts';

/** Two endings that both run may share a name only for the same value, which references may yet turn out to give. */
export function checkEndings({ plan, gateOf, report }: Inspection): void {
  const givers = new Map<string, PlanNode[]>();
  for (const ending of plan.endingNodes) {
    if (!ending.step || ending.kind.ending.join) continue;
    for (const [name, { source }] of ending.inputs) {
      const earlier = givers.get(name) ?? [];
      givers.set(name, earlier);
      const other = earlier.find(
        (each) => runTogether(each, ending, gateOf) && !sameJson(each.node.inputs[name], source),
      );
      if (!other) earlier.push(ending);
      else {
        const failure = problemTexts.sharedOutput({ name, other: other.node.name });
        report(ending, { at: ['inputs', name, nameOfKey], failure, warning: true });
      }
    }
  }
}
