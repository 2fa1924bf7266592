import { cached } from '../../../core/cached.ts';
import type { FlowRecord } from '../../../storage/flows.ts';

export type Row =
  | { type: 'flow'; key: string; record: FlowRecord; nested: boolean }
  | { type: 'folder' | 'trash'; key: string; name: string; records: FlowRecord[]; open: boolean };

const collator = new Intl.Collator(undefined, { numeric: true });
const fold = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Folders, then loose flows, then the trash, each by name. A search opens whatever holds a match. */
export function rowsOf(records: FlowRecord[], query: string, toggled: ReadonlySet<string>): Row[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  const matches = ({ name, folder = '' }: FlowRecord): boolean => {
    const text = fold(`${name} ${folder}`);
    return words.every((word) => text.includes(word));
  };
  const sorted = records.toSorted((a, b) => collator.compare(a.name, b.name) || collator.compare(a.id, b.id));
  const folders = new Map<string, FlowRecord[]>();
  for (const record of sorted) {
    const { folder = '', trashedAt } = record;
    if (!trashedAt) cached(folders, folder, () => []).push(record);
  }

  const flowRows = (members: FlowRecord[], nested: boolean): Row[] =>
    members.filter(matches).map((record) => ({ type: 'flow', key: `flow ${record.id}`, record, nested }));
  function group(type: 'folder' | 'trash', name: string, members: FlowRecord[]): Row[] {
    const key = `${type} ${name}`;
    const inside = flowRows(members, true);
    const open = words.length > 0 || toggled.has(key) === (type === 'trash');
    return inside.length > 0 ? [{ type, key, name, records: members, open }, ...(open ? inside : [])] : [];
  }
  const named = [...folders].filter(([name]) => name).sort(([a], [b]) => collator.compare(a, b));
  return [
    ...named.flatMap(([name, members]) => group('folder', name, members)),
    ...flowRows(folders.get('') ?? [], false),
    ...group(
      'trash',
      '',
      sorted.filter(({ trashedAt }) => trashedAt),
    ),
  ];
}
