import type { LucideIcon } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Floating, type Anchor } from './floating.tsx';
import { Kbd } from '../kbd.tsx';
import { indexAfterKey } from '../keyboard.ts';
import { useTrigger, type Trigger } from './use-trigger.ts';

export interface MenuAction {
  label: string;
  onSelect: () => void;
  icon?: LucideIcon;
  shortcut?: string;
  danger?: boolean;
  disabled?: boolean;
}

/** False and undefined are left out, so that an item can be conditional. */
export type MenuItem = MenuAction | { heading: string } | 'separator' | false | undefined;

interface MenuListProps {
  items: readonly MenuItem[];
  align?: 'start' | 'end';
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')];
  const current = buttons.indexOf(event.target as HTMLElement);
  const ends: Record<string, number> = { Home: 0, End: buttons.length - 1 };
  const next = ends[event.key] ?? indexAfterKey(event.key, current, buttons.length);
  if (next === undefined) return;
  event.preventDefault();
  buttons[next]?.focus();
}

/** A menu at a point or an element, open for as long as it is rendered. */
export function ContextMenu({
  anchor,
  items,
  align,
  onClose,
}: MenuListProps & { anchor: Anchor; onClose: () => void }): ReactNode {
  return (
    <Floating
      role="menu"
      anchor={anchor}
      align={align}
      onClose={onClose}
      onKeyDown={moveFocus}
      onContextMenu={(event) => event.preventDefault()}
      className="max-w-sm min-w-44 p-1"
    >
      {items.map((item, index) => {
        if (!item) return null;
        if (item === 'separator')
          return <hr key={index} className="-mx-1 my-1 first:hidden last:hidden [hr+&]:hidden" />;
        if ('heading' in item)
          return (
            <div key={index} className="px-2 pt-1.5 pb-1 text-xs font-medium text-faint">
              {item.heading}
            </div>
          );
        return (
          <button
            key={index}
            type="button"
            role="menuitem"
            disabled={item.disabled}
            tabIndex={-1}
            className={`option ${item.danger ? 'text-danger' : ''}`}
            onPointerMove={(event) => event.currentTarget.focus()}
            onClick={() => {
              onClose();
              item.onSelect();
            }}
          >
            {item.icon && <item.icon className={item.danger ? '' : 'text-muted'} />}
            <span className="flex-1 truncate pr-3">{item.label}</span>
            {item.shortcut && (
              <span aria-hidden className="flex">
                <Kbd keys={item.shortcut} />
              </span>
            )}
          </button>
        );
      })}
    </Floating>
  );
}

export function Menu({ trigger, ...list }: MenuListProps & { trigger: Trigger }): ReactNode {
  const { button, anchor, close } = useTrigger(trigger, 'menu');
  return (
    <>
      {button}
      {anchor && <ContextMenu anchor={anchor} onClose={close} {...list} />}
    </>
  );
}
