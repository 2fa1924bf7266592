import type { NodeKind } from '../../../core/engine/kind.ts';
import { kinds } from '../../../nodes/kinds.ts';
import type { KindView } from '../../../nodes/view.ts';
import { views } from '../../../nodes/views.ts';

export type Entry = { kind: NodeKind; view: KindView };

export const groups = ['start', 'ai', 'logic', 'data', 'end'] as const;

const entries: Entry[] = [...kinds.values()].flatMap((kind) => {
  const view = views.get(kind.kind);
  return view ? { kind, view } : [];
});

/** In the order of their groups. */
export const stepEntries = groups.flatMap((group) => entries.filter(({ view }) => view.group === group));

/** The most used first. */
export const toolEntries = ['data', 'logic', 'ai', undefined].flatMap((group) =>
  entries.filter(({ view }) => view.asTool && view.group === group),
);
