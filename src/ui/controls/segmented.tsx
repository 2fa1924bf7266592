import type { LucideIcon } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { useRowAria } from './form-row.tsx';
import type { Option } from './select.tsx';

interface SegmentedProps<T extends string> {
  value: T;
  onChange: (value: T) => void;
  options: readonly (Option<T> & { icon?: LucideIcon })[];
  'aria-label'?: string;
  className?: string;
}

export function Segmented<T extends string>({
  value,
  onChange,
  options,
  className = '',
  'aria-label': label,
}: SegmentedProps<T>): ReactNode {
  const name = useId();
  const aria = useRowAria(label);
  return (
    <div
      role="radiogroup"
      aria-label={label}
      {...aria}
      className={`inline-flex rounded-md bg-hover p-0.5 ${className}`}
    >
      {options.map(({ icon: Icon, ...option }) => (
        <label
          key={option.value}
          className="relative flex h-6 flex-auto items-center justify-center gap-1.5 rounded px-2.5 text-sm font-medium whitespace-nowrap text-muted outline-accent has-checked:bg-surface has-checked:text-ink has-checked:shadow-card has-focus-visible:outline-2 has-disabled:opacity-50"
        >
          <input
            type="radio"
            name={name}
            checked={option.value === value}
            disabled={option.disabled}
            onChange={() => onChange(option.value)}
            className="absolute inset-0 size-full opacity-0 enabled:cursor-pointer"
          />
          {Icon && <Icon />}
          {option.label}
        </label>
      ))}
    </div>
  );
}
