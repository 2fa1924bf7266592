import type { Anchor } from '../../ui/overlays/popups.tsx';
import { openOverlay } from '../editor/index.ts';
import type { CurlDialogProps } from './curl/curl-dialog.tsx';
import type { AddOptions } from './edits/add-node.ts';
import { nodeChoices, toolChoices, type Choices } from './palette/choices.ts';

/** Shows a list with a search box. */
export function openPicker(anchor: Anchor, choices: Choices): void {
  void openOverlay(async () => (await import('./palette/choice-picker.tsx')).ChoicePicker, { anchor, choices });
}

export function openToolPicker(callerId: string, anchor: Anchor): void {
  openPicker(anchor, toolChoices(callerId));
}

export function openNodePicker(anchor: Anchor, options?: AddOptions): void {
  openPicker(anchor, nodeChoices(options));
}

export function openCurlDialog(props: Omit<CurlDialogProps, 'onClose'>): Promise<unknown> {
  return openOverlay(async () => (await import('./curl/curl-dialog.tsx')).CurlDialog, props);
}
