import { diffLines, diffWordsWithSpace, type Change } from 'diff';

export interface DiffRow {
  type: 'added' | 'removed' | 'same' | 'folded';
  parts: { text: string; changed?: boolean }[];
}

const CONTEXT_LINES = 3;
/** A diff's time grows with the square of its edits. Past this many, the texts are shown as replaced whole. */
const options = { maxEditLength: 500 };

const row = (type: DiffRow['type'], text: string): DiffRow => ({ type, parts: [{ text }] });

function replaced(before: string, after: string): DiffRow[] {
  const words = diffWordsWithSpace(before, after, options);
  if (!words) return [row('removed', before), row('added', after)];
  const side = (type: 'added' | 'removed'): DiffRow => ({
    type,
    parts: words
      .filter((word) => word[type] || !(word.added || word.removed))
      .map((word) => ({ text: word.value, changed: word[type] })),
  });
  return [side('removed'), side('added')];
}

function unchanged({ value }: Change, first: boolean, last: boolean): DiffRow[] {
  const lines = value.split(/(?<=\n)/);
  const from = first ? 0 : CONTEXT_LINES;
  const to = lines.length - (last ? 0 : CONTEXT_LINES);
  if (to - from < 2) return [row('same', value)];
  return [
    row('same', lines.slice(0, from).join('')),
    row('folded', lines.slice(from, to).join('')),
    row('same', lines.slice(to).join('')),
  ];
}

/** Runs of lines in reading order. Within replaced lines, the words that differ are `changed`. */
export function diffRows(before: string, after: string): DiffRow[] {
  const changes = diffLines(before, after, options);
  const rows = changes?.flatMap((change, index): DiffRow[] => {
    const next = changes[index + 1];
    if (change.removed) return next?.added ? replaced(change.value, next.value) : [row('removed', change.value)];
    if (change.added) return changes[index - 1]?.removed ? [] : [row('added', change.value)];
    return unchanged(change, index === 0, !next);
  });
  return (rows ?? [row('removed', before), row('added', after)]).filter(({ parts }) =>
    parts.some(({ text }) => text !== ''),
  );
}
