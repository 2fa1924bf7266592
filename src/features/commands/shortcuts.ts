import { isOnCanvas, returnToCanvas } from '../../ui/attention.ts';
import { isComposing } from '../../ui/keyboard.ts';
import { useOpenDialogs } from '../../ui/overlays/dialog.tsx';
import { attempt } from '../../workspace/notices.ts';
import { viewStore } from '../../workspace/view.ts';
import type { Command } from '../editor/index.ts';

const fields = 'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable]';
/** These keys already mean something on a focused control. */
const controlKeys = /^(?:Enter| |Tab|Arrow\w+)$/;
const controls = 'button, a, summary, input, [role=treeitem], [role=separator]';

export function runShortcut(event: KeyboardEvent, allCommands: () => Command[]): void {
  const target = event.target as HTMLElement;
  if (event.defaultPrevented || isComposing(event) || useOpenDialogs.getState().length > 0) return;
  if (event.key === 'Escape') returnToCanvas();
  if (target.closest(fields)) return event.key === 'Escape' ? target.blur() : undefined;
  if (controlKeys.test(event.key) && !event.ctrlKey && !event.metaKey && target.closest(controls)) return;
  const command = allCommands().find(
    ({ shortcut, otherShortcut, native, disabled }) =>
      !native && !disabled && [shortcut, otherShortcut].some((keys) => keys && matches(keys, event)),
  );
  if (!command || (command.removes && !isOnCanvas())) return;
  event.preventDefault();
  const { selection } = viewStore.getState();
  attempt(command.run);
  if (viewStore.getState().selection !== selection) returnToCanvas();
}

function matches(shortcut: string, event: KeyboardEvent): boolean {
  const modifiers = shortcut.toLowerCase().split(/\+(?!$)/);
  const key = modifiers.pop()!;
  if (modifiers.includes('mod') !== (event.ctrlKey || event.metaKey) || modifiers.includes('alt') !== event.altKey)
    return false;
  const typed = event.key.toLowerCase();
  // Which keyboards need Shift for a sign such as ? varies.
  if (/^\W$/.test(key)) return typed === key;
  // Shift, Alt and other scripts change what a key types, but not where it is.
  const pressed = /^\w+$/.test(typed) ? typed : event.code.replace(/^(?:Key|Digit)/, '').toLowerCase();
  return pressed === key && modifiers.includes('shift') === event.shiftKey;
}
