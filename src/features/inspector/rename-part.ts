import {
  inputNames,
  renamedParameter,
  renamePart,
  withTwinRenamed,
  type Renamed,
} from '../../core/flow/edits/rename-parts.ts';
import { Plan } from '../../core/flow/plan.ts';
import type { Plans } from '../../core/flow/plans.ts';
import { prepareNode } from '../../core/flow/prepare.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { valueAt, withValueAt } from '../../core/json-path.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { kinds } from '../../nodes/kinds.ts';
import { withTestsFollowing } from '../../runtime/tests/follow-rename.ts';
import { codePlaces } from './form-of.ts';
import { renameInputInCode } from './references/code-inputs.ts';

/** Like `renamePart`, with the node's own code and the saved tests following too. Gives the reason if its kind objects to the name. */
export function renameWithCode(program: Plans, changed: FlowNode, from: string, to: string): Renamed | string {
  const { findPlan } = program;
  const planNode = program.main.node(changed.id);
  const { node } = planNode;

  function objections(candidate: FlowNode): string[] {
    const { kind, config } = prepareNode(candidate, kinds);
    const findings = kind?.problems?.({ node: candidate, config, findPlan }) ?? [];
    return findings.filter(({ warning }) => !warning).map(({ failure }) => describeFailure(failure));
  }

  function withCodeFollowing(edited: FlowNode): FlowNode {
    const isInput = inputNames(node).includes(from) && !inputNames(edited).includes(from);
    const parameter = renamedParameter(node, edited, from, to) ?? [];
    if (!isInput && parameter.length < 2) return edited;
    return codePlaces(planNode, findPlan).reduce((result, at) => {
      const code = valueAt(result, at);
      if (typeof code !== 'string') return result;
      return withValueAt(result, at, renameInputInCode(code, isInput ? [from] : parameter, to));
    }, edited);
  }

  const edited = withCodeFollowing(withTwinRenamed(planNode, changed, from, to, findPlan));
  const [before, after] = [objections(node), objections(edited)];
  const added = after.length > before.length && after.find((text) => !before.includes(text));
  if (added) return added;
  const { flow, affected } = renamePart(program, kinds, edited, from, to);
  return {
    flow: flow.tests || flow.evaluation ? withTestsFollowing(program.main, new Plan(flow, kinds), from, to) : flow,
    affected,
  };
}
