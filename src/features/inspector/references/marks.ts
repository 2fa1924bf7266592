import type { Finding } from '../../../core/engine/kind.ts';
import type { Failure } from '../../../core/failure.ts';
import { bareNames } from '../../../core/flow/corrections.ts';
import type { Plan } from '../../../core/flow/plan.ts';
import {
  parseText,
  reads,
  type Reference,
  describeMalformed,
  isExpression,
  quote,
  referencesIn,
} from '../../../core/references/parse.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import type { Mark } from '../../../ui/code-editor/props.ts';
import { t } from './messages.ts';
import type { Sources } from './sources.ts';

/** A pill for each reference in a field's text, or an error mark where the field has a problem about it. */
export function markReferences(text: string, plan: Plan, sources: Sources, problems: readonly Finding[]): Mark[] {
  const { parts, malformed } = parseText(text);
  const named = bareNames(text, plan);
  const isSound = !problems.some(({ warning }) => !warning);
  const faultIn = (written: string): Failure | undefined =>
    problems.find(({ failure: { values } }) => (values.text ?? values.reference) === written)?.failure;
  return [
    ...parts.flatMap((part): Mark | [] => {
      if (typeof part === 'string') return [];
      const [from, to] = [part.start, part.end];
      const fault =
        faultIn(text.slice(from, to)) ?? referencesIn(part).flatMap((each) => reported(each, problems) ?? [])[0];
      if (fault) return { from, to, tone: 'error', title: describeFailure(fault) };
      const title = isExpression(part)
        ? t('expression')
        : [sources.find(part)?.label ?? part.root, ...part.path].join(' › ');
      return { from, to, tone: 'pill', title };
    }),
    ...malformed.map(({ start: from, end: to, fault }): Mark => {
      const name = named.find((each) => from < each.from && each.from < to)?.name;
      if (name && isSound) return { from, to, tone: 'pill', title: name };
      const written = text.slice(from, to);
      return { from, to, tone: 'error', title: describeFailure(faultIn(written) ?? describeMalformed(written, fault)) };
    }),
  ];
}

function reported(reference: Reference, problems: readonly Finding[]): Failure | undefined {
  return problems
    .map(({ failure }) => failure)
    .find(
      ({ values }) =>
        values.reference === quote(reference) ||
        (reads(reference, 'inputs') && values.input !== undefined && values.input === reference.path[0]),
    );
}
