import { type ComponentProps, type ReactNode, useId } from 'react';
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

/** Free text, with values to pick from. */
export function SuggestInput({
  suggestions,
  ...rest
}: TextProps<'input'> & { suggestions: readonly string[] }): ReactNode {
  const id = useId();
  return (
    <>
      <TextInput list={id} spellCheck={false} {...rest} />
      <datalist id={id}>
        {[...new Set(suggestions)].map((value) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </>
  );
}
