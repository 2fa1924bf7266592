import type { Anchor } from '../../ui/overlays/popups.tsx';
import { openOverlay } from '../editor/index.ts';
import type { AddOptions } from './edits/add-node.ts';
import type { Choices } from './palette/choices.ts';

type Lists = typeof import('./palette/choices.ts');

/** Loads the lists on demand, and shows one of them with a search box. */
export function openPicker(anchor: Anchor, list: (lists: Lists) => Choices): void {
  void openOverlay(async () => (await import('./palette/choice-picker.tsx')).ChoicePicker, { anchor, list });
}

export function openToolPicker(callerId: string, anchor: Anchor): void {
  openPicker(anchor, (lists) => lists.toolChoices(callerId));
}

export function openNodePicker(anchor: Anchor, options?: AddOptions): void {
  openPicker(anchor, (lists) => lists.nodeChoices(options));
}
