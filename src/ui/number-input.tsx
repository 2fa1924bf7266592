import { useState, type ReactNode } from 'react';
import { TextInput, type TextProps } from './text-input.tsx';

interface NumberInputProps extends Omit<TextProps<'input'>, 'value' | 'onChange' | 'min' | 'max'> {
  value: number | undefined;
  onChange: (value: number | undefined) => void;
  min?: number;
  max?: number;
  integer?: boolean;
}

/** Empty is undefined. A number out of range is marked while typed, and becomes the nearest allowed one on leaving. */
export function NumberInput({ value, onChange, integer, invalid, onBlur, ...rest }: NumberInputProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; over: number | undefined }>();
  const text = draft && draft.over === value ? draft.text : String(value ?? '');
  const typed = text === '' ? undefined : Number(text);

  function nearest(number: number | undefined): number | undefined {
    if (number === undefined) return undefined;
    return Math.min(rest.max ?? Infinity, Math.max(rest.min ?? -Infinity, integer ? Math.round(number) : number));
  }

  function edit(next: string): void {
    const number = next === '' ? undefined : Number(next);
    const allowed = nearest(number) === number;
    setDraft({ text: next, over: allowed ? number : value });
    if (allowed) onChange(number);
  }

  return (
    <TextInput
      type="number"
      step={integer ? 1 : 'any'}
      {...rest}
      value={text}
      invalid={nearest(typed) !== typed || invalid}
      onChange={edit}
      onBlur={(event) => {
        if (draft && nearest(typed) !== value) onChange(nearest(typed));
        setDraft(undefined);
        onBlur?.(event);
      }}
    />
  );
}
