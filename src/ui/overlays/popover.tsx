import type { ReactNode } from 'react';
import { Floating } from './floating.tsx';
import { useTrigger, type Trigger } from './use-trigger.ts';

interface PopoverProps {
  trigger: Trigger;
  label: string;
  align?: 'start' | 'end';
  className?: string;
  children: ReactNode | ((close: () => void) => ReactNode);
}

export function Popover({ trigger, label, align, className = 'w-72 p-3', children }: PopoverProps): ReactNode {
  const { button, anchor, close } = useTrigger(trigger, 'dialog');
  return (
    <>
      {button}
      {anchor && (
        <Floating anchor={anchor} align={align} onClose={close} aria-label={label} className={className}>
          {typeof children === 'function' ? children(close) : children}
        </Floating>
      )}
    </>
  );
}
