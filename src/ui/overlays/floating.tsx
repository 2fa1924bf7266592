import { useEffect, useLayoutEffect, useRef, type ComponentProps, type ReactNode } from 'react';
import { isComposing } from '../keyboard.ts';

/** An element, or a point in the viewport. */
export type Anchor = Element | { x: number; y: number };

export interface FloatingProps extends Omit<ComponentProps<'div'>, 'ref'> {
  anchor: Anchor;
  align?: 'start' | 'end';
  onClose: () => void;
}

const MARGIN = 8;
const GAP = 4;

function place(panel: HTMLElement, anchor: Anchor, align: 'start' | 'end'): void {
  const box = anchor instanceof Element ? anchor.getBoundingClientRect() : new DOMRect(anchor.x, anchor.y);
  const { offsetWidth: width, offsetHeight: height } = panel;
  const above = box.top - GAP - height;
  const flips = box.bottom + GAP + height > innerHeight - MARGIN && above >= MARGIN;
  const within = (start: number, room: number): string => `${Math.max(MARGIN, Math.min(start, room - MARGIN))}px`;
  panel.style.left = within(align === 'end' ? box.right - width : box.left, innerWidth - width);
  panel.style.top = within(flips ? above : box.bottom + GAP, innerHeight - height);
}

/** A panel beside an anchor, open for as long as it is rendered. It takes focus and gives it back. */
export function Floating({
  anchor,
  align = 'start',
  onClose,
  onKeyDown,
  className = '',
  ...rest
}: FloatingProps): ReactNode {
  const ref = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const panel = ref.current!;
    const opener = document.activeElement as HTMLElement | null;
    panel.showPopover();
    (panel.querySelector<HTMLElement>('input:enabled, textarea:enabled, button:enabled') ?? panel).focus({
      preventScroll: true,
    });
    return () => {
      if (panel.contains(document.activeElement)) opener?.focus({ preventScroll: true });
    };
  }, []);

  useLayoutEffect(() => {
    const panel = ref.current!;
    place(panel, anchor, align);
    const observer = new ResizeObserver(() => place(panel, anchor, align));
    observer.observe(panel);
    observer.observe(document.body);
    return () => observer.disconnect();
  }, [anchor, align]);

  // The browser's own light dismissal would close a context menu as the button that opened it is released.
  useEffect(() => {
    function closeFromOutside({ target }: Event): void {
      const inside = [ref.current, anchor].some((part) => part instanceof Element && part.contains(target as Node));
      if (!inside) onClose();
    }
    document.addEventListener('pointerdown', closeFromOutside, true);
    return () => document.removeEventListener('pointerdown', closeFromOutside, true);
  }, [anchor, onClose]);

  return (
    <div
      ref={ref}
      popover="manual"
      role="dialog"
      tabIndex={-1}
      {...rest}
      className={`floating animate-appear ${className}`}
      onClick={(event) => event.stopPropagation()}
      onBlur={({ relatedTarget, currentTarget }) => {
        if (relatedTarget && relatedTarget !== anchor && !currentTarget.contains(relatedTarget)) onClose();
      }}
      onKeyDown={(event) => {
        event.stopPropagation();
        onKeyDown?.(event);
        if (event.key !== 'Escape' || event.defaultPrevented || isComposing(event)) return;
        event.preventDefault();
        onClose();
      }}
    />
  );
}
