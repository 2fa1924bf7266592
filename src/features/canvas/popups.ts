import { onDemand } from '../../core/cached.ts';
import type { Anchor } from '../../ui/overlays/popups.tsx';
import { attempt } from '../../workspace/notices.ts';
import { openOverlay } from '../editor/index.ts';
import type { CurlDialogProps } from './curl/curl-dialog.tsx';
import type { AddOptions } from './edits/add-node.ts';
import type { Choices } from './palette/choices.ts';

const loadChoices = onDemand(() => import('./palette/choices.ts'));

/** Shows a list with a search box. */
export function openPicker(anchor: Anchor, choices: Choices): void {
  void openOverlay(async () => (await import('./palette/choice-picker.tsx')).ChoicePicker, { anchor, choices });
}

export function openToolPicker(callerId: string, anchor: Anchor): void {
  attempt(async () => openPicker(anchor, (await loadChoices()).toolChoices(callerId)));
}

export function openNodePicker(anchor: Anchor, options?: AddOptions): void {
  attempt(async () => openPicker(anchor, (await loadChoices()).nodeChoices(options)));
}

export function openCurlDialog(props: Omit<CurlDialogProps, 'onClose'>): Promise<unknown> {
  return openOverlay(async () => (await import('./curl/curl-dialog.tsx')).CurlDialog, props);
}
