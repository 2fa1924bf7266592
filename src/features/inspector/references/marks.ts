import type { Finding } from '../../../core/engine/kind.ts';
import type { Failure } from '../../../core/failure.ts';
import { bareNames } from '../../../core/flow/bare-names.ts';
import type { Plan } from '../../../core/flow/plan.ts';
import { errors } from '../../../core/references/errors.ts';
import { formatTarget, parseText, reads, type Reference } from '../../../core/references/parse.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import type { Mark } from '../../../ui/code-editor/props.ts';
import type { Sources } from './sources.ts';

/** A pill for each reference in a field's text, or an error mark where the field has a problem about it. */
export function markReferences(text: string, plan: Plan, sources: Sources, problems: readonly Finding[]): Mark[] {
  const { parts, malformed } = parseText(text);
  const references = parts.filter((part) => typeof part !== 'string');
  const named = new Map(bareNames(text, plan).map(({ open, name }) => [open, name]));
  return [
    ...references.map((reference): Mark => {
      const fault = reported(reference, problems);
      const place = [sources.find(reference)?.label ?? reference.root, ...reference.path].join(' › ');
      const title = fault ? describeFailure(fault) : place;
      return { from: reference.start, to: reference.end, tone: fault ? 'error' : 'pill', title };
    }),
    ...malformed.map((from): Mark => {
      const [written] = /^\{\{(?:[^{}\n]*\}\})?/.exec(text.slice(from, from + 80))!;
      const to = from + written.length;
      const name = named.get(from);
      if (name && !problems.some(({ warning }) => !warning)) return { from, to, tone: 'pill', title: name };
      const title = describeFailure(errors.malformed({ text: written, example: '{{node.field}}' }));
      return { from, to, tone: 'error', title };
    }),
  ];
}

function quote(reference: Reference): string {
  return `{{${formatTarget(reference)}}}`;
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
