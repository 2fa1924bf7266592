import { Menu } from '@base-ui/react/menu';
import { Popover } from '@base-ui/react/popover';
import type { LucideIcon } from 'lucide-react';
import { useState, type ReactNode, type SyntheticEvent } from 'react';
import { Kbd } from '../kbd.tsx';
import { useOpenDialogs } from './dialog.tsx';

/** An element, or a point in the viewport. */
export type Anchor = Element | { x: number; y: number };

export interface PopupProps {
  anchor: Anchor;
  align?: 'start' | 'end';
  onClose: () => void;
}

export interface MenuAction {
  label: string;
  /** A second line, which says what choosing it leads to. */
  hint?: string;
  onSelect: () => void;
  icon?: LucideIcon;
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
}

/** False and undefined are left out, so that an item can be conditional. */
export type MenuItem = MenuAction | { heading: string } | 'separator' | false | undefined;

const stop = (event: SyntheticEvent): void => event.stopPropagation();

/** Outside the topmost dialog nothing takes clicks, and outside a landmark a screen reader may miss a popup. */
const container = (): HTMLElement | null => useOpenDialogs.getState().at(-1) ?? document.querySelector('main');

function position({ anchor, align = 'start' }: PopupProps): Popover.Positioner.Props & Menu.Positioner.Props {
  return {
    anchor: anchor instanceof Element ? anchor : { getBoundingClientRect: () => new DOMRect(anchor.x, anchor.y) },
    align,
    sideOffset: 4,
    collisionPadding: 8,
    // Fixed, so that the dialog that holds the popup does not clip it.
    positionMethod: 'fixed',
    className: 'z-50',
    // Neither the row that opened the popup nor the page's shortcuts may act on these.
    onClick: stop,
    onKeyDown: stop,
  };
}

/** A press on the anchor is left to the anchor's own click, which would otherwise open the popup again. */
function closeUnlessOnAnchor({ anchor, onClose }: PopupProps): (open: boolean, details: { event: Event }) => void {
  return (open, { event }) => {
    const target = event instanceof FocusEvent ? event.relatedTarget : event.target;
    const onAnchor = anchor instanceof Element && target instanceof Node && anchor.contains(target);
    if (!open && (!onAnchor || event instanceof KeyboardEvent)) onClose();
  };
}

/** A panel beside an anchor, open for as long as it is rendered. It takes the focus and gives it back. */
export function PopupPanel({
  label,
  className = '',
  children,
  ...popup
}: PopupProps & { label: string; className?: string; children: ReactNode }): ReactNode {
  return (
    <Popover.Root open onOpenChange={closeUnlessOnAnchor(popup)}>
      <Popover.Portal container={container()}>
        <Popover.Positioner {...position(popup)}>
          <Popover.Popup aria-label={label} className={`popup ${className}`}>
            {children}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** A menu beside an anchor, open for as long as it is rendered. */
export function PopupMenu({ items, ...popup }: PopupProps & { items: readonly MenuItem[] }): ReactNode {
  const [opener] = useState(document.activeElement);

  /** Moves the focus at once, so that Tab goes on from the opener, and a dialog that an item opens returns to it. */
  function close(): void {
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    popup.onClose();
  }

  return (
    <Menu.Root open modal={false} onOpenChange={closeUnlessOnAnchor(popup)}>
      {/* Tab closes the menu, so Base UI's focus guards, here and beside the popup, are hidden: axe reports them. */}
      <div hidden>
        <Menu.Portal container={container()}>
          <Menu.Positioner {...position(popup)} className="z-50 *:data-base-ui-focus-guard:hidden">
            <Menu.Popup
              className="popup max-w-sm min-w-44 p-1"
              onContextMenu={(event) => event.preventDefault()}
              onKeyDown={({ key }) => key === 'Tab' && close()}
            >
              {items.map((item, index) => {
                if (!item) return null;
                if (item === 'separator')
                  return <hr key={index} className="-mx-1 my-1 first:hidden last:hidden [hr+&]:hidden" />;
                if ('heading' in item)
                  return (
                    <div key={index} className="option-heading">
                      {item.heading}
                    </div>
                  );
                return (
                  <Menu.Item
                    key={index}
                    disabled={item.disabled}
                    closeOnClick={false}
                    className={`option ${item.danger ? 'text-danger' : ''}`}
                    onClick={() => {
                      close();
                      item.onSelect();
                    }}
                  >
                    {item.icon && <item.icon className={item.danger ? '' : 'text-muted'} />}
                    <span className="min-w-0 flex-1 pr-3">
                      <span className="block truncate">{item.label}</span>
                      {item.hint && <span className="block text-xs whitespace-normal text-muted">{item.hint}</span>}
                    </span>
                    {item.shortcut && (
                      <span aria-hidden className="flex">
                        <Kbd keys={item.shortcut} />
                      </span>
                    )}
                  </Menu.Item>
                );
              })}
            </Menu.Popup>
          </Menu.Positioner>
        </Menu.Portal>
      </div>
    </Menu.Root>
  );
}
