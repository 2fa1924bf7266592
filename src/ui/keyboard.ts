import type { KeyboardEvent as ReactKeyboardEvent } from 'react';

type KeyEvent = KeyboardEvent | ReactKeyboardEvent;

/** Whether the key belongs to an input method. Safari ends composition before its Enter, and only code 229 tells. */
export function isComposing(event: KeyEvent): boolean {
  const native = 'nativeEvent' in event ? event.nativeEvent : event;
  return native.isComposing || native.keyCode === 229;
}

export function isSubmitKey(event: KeyEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !isComposing(event);
}

/** Where an arrow key leads in a list that wraps around, or undefined for any other key. */
export function indexAfterKey(
  key: string,
  index: number,
  count: number,
  [back, forward] = ['ArrowUp', 'ArrowDown'],
): number | undefined {
  if (count === 0) return undefined;
  if (key === forward) return (index + 1) % count;
  if (key === back) return index <= 0 ? count - 1 : index - 1;
  return undefined;
}
