/** Menus and popovers as the page uses them. Only their buttons are on the first screen: the popups load on demand. */
import { cloneElement, useState, type ComponentProps, type ReactElement, type ReactNode } from 'react';
import { onDemand } from '../on-demand.tsx';
import type { MenuItem, PopupProps } from './popups.tsx';

export type { MenuItem };

interface TriggerProps extends Pick<PopupProps, 'align'> {
  trigger: ReactElement<ComponentProps<'button'>>;
}

export const ContextMenu = onDemand(async () => (await import('./popups.tsx')).PopupMenu);
const PopupPanel = onDemand(async () => (await import('./popups.tsx')).PopupPanel);

/** The trigger, made to open and close a popup, and that popup while it is open. */
function useTrigger(
  { trigger, align }: TriggerProps,
  role: 'menu' | 'dialog',
  render: (popup: PopupProps) => ReactNode,
): ReactNode {
  const [anchor, setAnchor] = useState<Element>();
  return (
    <>
      {cloneElement(trigger, {
        'aria-haspopup': role,
        'aria-expanded': anchor !== undefined,
        onClick: (event) => {
          event.stopPropagation();
          trigger.props.onClick?.(event);
          setAnchor(anchor ? undefined : event.currentTarget);
        },
      })}
      {anchor && render({ anchor, align, onClose: () => setAnchor(undefined) })}
    </>
  );
}

export function Menu({ items, ...props }: TriggerProps & { items: readonly MenuItem[] }): ReactNode {
  return useTrigger(props, 'menu', (popup) => <ContextMenu items={items} {...popup} />);
}

export function Popover({
  label,
  className,
  children,
  ...props
}: TriggerProps & { label: string; className: string; children: (close: () => void) => ReactNode }): ReactNode {
  return useTrigger(props, 'dialog', (popup) => (
    <PopupPanel label={label} className={className} {...popup}>
      {children(popup.onClose)}
    </PopupPanel>
  ));
}
