import type { Finding } from '../../../core/engine/kind.ts';
import type { Failure } from '../../../core/failure.ts';
import { problemTexts } from '../../../core/flow/errors.ts';
import { errors } from '../../../core/references/errors.ts';
import { formatTarget, parseText, reads, type Reference } from '../../../core/references/parse.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import type { Mark } from '../../../ui/code-editor/props.ts';
import { slotAt } from './complete.ts';
import type { Sources } from './sources.ts';

/** A pill for each reference in a field's text, or an error mark where the field has a problem about it. */
export function markReferences(text: string, sources: Sources, problems: readonly Finding[]): Mark[] {
  const { parts, malformed } = parseText(text);
  const references = parts.filter((part) => typeof part !== 'string');
  return [
    ...references.map((reference): Mark => {
      const fault = reported(reference, problems) ?? undeclared(reference, sources);
      const place = [sources.find(reference)?.label ?? reference.root, ...reference.path].join(' › ');
      const title = fault ? describeFailure(fault) : place;
      return { from: reference.start, to: reference.end, tone: fault ? 'error' : 'pill', title };
    }),
    ...malformed.map((from): Mark => {
      const [written] = /^\{\{(?:[^{}\n]*\}\})?/.exec(text.slice(from, from + 80))!;
      const title = describeFailure(errors.malformed({ text: written, example: '{{node.field}}' }));
      return { from, to: from + written.length, tone: 'error', title };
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

/** The engine checks a reference's first key. Deeper ones, as into structured output, are checked here. */
function undeclared(reference: Reference, sources: Sources): Failure | undefined {
  const source = reference.fallback === undefined ? sources.find(reference) : undefined;
  if (!source) return undefined;
  for (const [depth, key] of reference.path.entries()) {
    const names = depth > 0 ? slotAt(source, reference.path.slice(0, depth))?.fields?.map(({ name }) => name) : [];
    if (!names?.length || names.includes(String(key))) continue;
    return problemTexts.unknownField({
      reference: quote(reference),
      node: source.label,
      key,
      fields: names.join(', '),
    });
  }
  return undefined;
}
