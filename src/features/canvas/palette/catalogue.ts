import { createElement } from 'react';
import type { NodeKind } from '../../../core/engine/kind.ts';
import { KindIcon } from '../../../nodes/kind-icon.tsx';
import { kinds } from '../../../nodes/kinds.ts';
import { families, type KindView } from '../../../nodes/view.ts';
import { views } from '../../../nodes/views.ts';
import type { PickerItem } from '../../../ui/overlays/picker.tsx';
import { t } from '../messages.ts';

export type Entry = { kind: NodeKind; view: KindView };

const unsorted: Entry[] = [...kinds.values()].flatMap((kind) => {
  const view = views.get(kind.kind);
  return view ? { kind, view } : [];
});

/** Every kind, in the order of their families. */
export const entries = families.flatMap((family) => unsorted.filter(({ view }) => view.family === family));

export const stepEntries = entries.filter(({ view }) => view.asTool !== 'only');

/** The most used first. */
export const toolEntries = ['data', 'logic', 'ai'].flatMap((family) =>
  entries.filter(({ view }) => view.asTool && view.family === family),
);

/** A kind as the sidebar and the pickers list it and search for it. */
export function kindItem({ kind: { kind }, view }: Entry): PickerItem {
  return {
    id: kind,
    label: view.title(),
    description: view.summary(),
    group: t(view.family),
    picture: createElement(KindIcon, { kind, tile: true }),
    keywords: [kind, view.keywords, view.asTool && 'tools 工具'].join(' '),
    hints: view.hints?.(),
  };
}
