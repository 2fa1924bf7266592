import type { ComponentProps, ReactNode } from 'react';
import { useRowAria } from './form-row.tsx';

export type TextProps<Tag extends 'input' | 'textarea'> = Omit<ComponentProps<Tag>, 'value' | 'onChange'> & {
  value: string;
  onChange?: (value: string) => void;
  invalid?: boolean;
};

export function TextInput({ onChange, invalid, className = '', ...rest }: TextProps<'input'>): ReactNode {
  const aria = useRowAria(rest['aria-label'], invalid);
  return (
    <input
      autoComplete="off"
      {...aria}
      {...rest}
      className={`control ${className}`}
      onChange={(event) => onChange?.(event.target.value)}
    />
  );
}
