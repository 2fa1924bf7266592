import { ChevronDown } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { t } from '../messages.ts';
import { useRowAria } from './form-row.tsx';

export interface Option<T extends string> {
  value: T;
  label: string;
  disabled?: boolean;
}

export interface SelectProps<T extends string> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: T | undefined;
  onChange: (value: T) => void;
  options: readonly Option<T>[];
  /** Shown while the value is none of the options. */
  placeholder?: string;
  invalid?: boolean;
}

export function Select<T extends string>({
  value = '' as T,
  onChange,
  options,
  placeholder,
  invalid,
  className = '',
  ...rest
}: SelectProps<T>): ReactNode {
  const aria = useRowAria(rest['aria-label'], invalid);
  const listed = options.some((option) => option.value === value);
  return (
    <span className={`relative block min-w-0 ${className}`}>
      <select
        {...aria}
        {...rest}
        value={value}
        className="control appearance-none truncate pr-7"
        onChange={(event) => onChange(event.target.value as T)}
      >
        {!listed && (
          <option value={value} disabled>
            {placeholder ?? (value || t('choose'))}
          </option>
        )}
        {options.map((option) => (
          <option key={option.value} value={option.value} disabled={option.disabled}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute top-1/2 right-2 -translate-y-1/2 text-faint" />
    </span>
  );
}
