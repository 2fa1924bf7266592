import { cloneElement, useState, type ComponentProps, type ReactElement } from 'react';

export type Trigger = ReactElement<ComponentProps<'button'>>;

/** Makes a button open and close a panel. `anchor` is the button's element while the panel is open. */
export function useTrigger(
  trigger: Trigger,
  popup: 'menu' | 'dialog',
): { button: Trigger; anchor: Element | undefined; close: () => void } {
  const [anchor, setAnchor] = useState<Element>();
  const button = cloneElement(trigger, {
    'aria-haspopup': popup,
    'aria-expanded': anchor !== undefined,
    onClick: (event) => {
      event.stopPropagation();
      trigger.props.onClick?.(event);
      setAnchor(anchor ? undefined : event.currentTarget);
    },
  });
  return { button, anchor, close: () => setAnchor(undefined) };
}
