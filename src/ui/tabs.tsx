import { useId, type KeyboardEvent, type ReactNode } from 'react';
import { indexAfterKey } from './keyboard.ts';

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
  const id = useId();
  const chosen = tabs.findIndex((tab) => tab.value === value);

  function move(event: KeyboardEvent<HTMLElement>): void {
    const next = indexAfterKey(event.key, chosen, tabs.length, ['ArrowLeft', 'ArrowRight']);
    if (next === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    onChange(tabs[next]!.value);
    (event.currentTarget.children[next] as HTMLElement).focus();
  }

  return (
    <div className={`flex min-h-0 flex-col ${className}`}>
      <div className="flex shrink-0 items-center gap-1 border-b px-1">
        <div role="tablist" aria-label={label} className="flex min-w-0 flex-1 overflow-x-auto" onKeyDown={move}>
          {tabs.map((tab, index) => (
            <button
              key={tab.value}
              id={`${id}${index}`}
              type="button"
              role="tab"
              aria-selected={index === chosen}
              tabIndex={index === Math.max(chosen, 0) ? 0 : -1}
              onClick={() => onChange(tab.value)}
              className="relative flex h-9 items-center gap-1.5 rounded-md px-2 font-medium whitespace-nowrap text-faint -outline-offset-2 after:absolute after:inset-x-2 after:bottom-0 after:h-0.5 hover:text-ink aria-selected:text-ink aria-selected:after:bg-accent"
            >
              {tab.label}
            </button>
          ))}
        </div>
        {action}
      </div>
      {children && (
        <div role="tabpanel" aria-labelledby={`${id}${chosen}`} className="flex min-h-0 flex-1 flex-col overflow-auto">
          {children}
        </div>
      )}
    </div>
  );
}
