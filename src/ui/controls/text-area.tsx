import type { ReactNode } from 'react';
import { useRowAria } from './form-row.tsx';
import type { TextProps } from './text-input.tsx';

/** Grows with its text, from `rows` to `maxRows` lines. */
export function TextArea({
  onChange,
  invalid,
  rows = 2,
  maxRows = 12,
  className = '',
  style,
  ...rest
}: TextProps<'textarea'> & { maxRows?: number }): ReactNode {
  const aria = useRowAria(rest['aria-label'], invalid);
  return (
    <textarea
      {...aria}
      {...rest}
      rows={rows}
      className={`control field-sizing-content resize-y supports-[field-sizing:content]:resize-none ${className}`}
      style={{ minHeight: `calc(${rows}lh + 8px)`, maxHeight: `calc(${maxRows}lh + 8px)`, ...style }}
      onChange={(event) => onChange?.(event.target.value)}
    />
  );
}
