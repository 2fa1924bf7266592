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
