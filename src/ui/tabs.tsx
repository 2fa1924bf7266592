import { Tabs as Base } from '@base-ui/react/tabs';
import type { ReactNode } from 'react';

interface TabsProps<T extends string> {
  value: T;
  onChange: (value: T) => void;
  tabs: readonly { value: T; label: string }[];
  'aria-label': string;
  /** Shown at the far end of the row of tabs. */
  action?: ReactNode;
  /** The panel of the chosen tab. */
  children?: ReactNode;
  className?: string;
}

export function Tabs<T extends string>({
  value,
  onChange,
  tabs,
  action,
  children,
  className = '',
  'aria-label': label,
}: TabsProps<T>): ReactNode {
  return (
    <Base.Root
      value={value}
      onValueChange={(chosen: T) => onChange(chosen)}
      className={`flex min-h-0 flex-col ${className}`}
    >
      <div className="flex shrink-0 items-center gap-1 border-b px-1">
        <Base.List activateOnFocus aria-label={label} className="flex min-w-0 flex-1 flex-wrap">
          {tabs.map((tab) => (
            <Base.Tab
              key={tab.value}
              value={tab.value}
              className="relative flex h-9 items-center gap-1.5 rounded-md px-2 font-medium whitespace-nowrap text-faint -outline-offset-2 after:absolute after:inset-x-2 after:bottom-0 after:h-0.5 hover:text-ink aria-selected:text-ink aria-selected:after:bg-accent"
            >
              {tab.label}
            </Base.Tab>
          ))}
        </Base.List>
        {action}
      </div>
      {children && (
        <Base.Panel value={value} className="flex min-h-0 flex-1 flex-col overflow-auto -outline-offset-2">
          {children}
        </Base.Panel>
      )}
    </Base.Root>
  );
}
