import { useId, useState, type ReactNode } from 'react';
import { t } from '../messages.ts';
import { TextInput, type TextProps } from './text-input.tsx';

interface NumberInputProps extends Omit<TextProps<'input'>, 'value' | 'onChange' | 'min' | 'max'> {
  value: number | undefined;
  onChange: (value: number | undefined) => void;
  min?: number;
  max?: number;
  integer?: boolean;
}

/** Undefined for a blank, and NaN for what is no number. `0,3` is 0.3, but `1,000` could be either of two. */
export function readNumber(typed: string): number | undefined {
  const text = typed.normalize('NFKC').replace('。', '.').trim();
  if (text === '') return undefined;
  const plain = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) && !/[1-9]\d*,\d{3}$/.test(text);
  return plain ? Number(text.replace(',', '.')) : NaN;
}

/**
 * Empty is undefined. Text that is no allowed number stays in the box with an error, and the value goes back to what
 * it was before the typing began. A text box, since the browser's number box silently drops a comma.
 */
export function NumberInput({ value, onChange, min, max, integer, invalid, ...rest }: NumberInputProps): ReactNode {
  const [draft, setDraft] = useState<{ text: string; over: number | undefined }>();
  const [before, setBefore] = useState(value);
  const faultId = useId();
  const typed = draft && draft.over === value ? draft.text : undefined;

  function allows(number: number | undefined): boolean {
    if (number === undefined) return true;
    const fits = integer ? Number.isSafeInteger(number) : Number.isFinite(number);
    return fits && number >= (min ?? number) && number <= (max ?? number);
  }

  function edit(text: string): void {
    const number = readNumber(text);
    const next = allows(number) ? number : before;
    setDraft({ text, over: next });
    if (next !== value) onChange(next);
  }

  const wanted = [
    t(integer ? 'wholeNumber' : 'number'),
    min !== undefined && t('atLeast', { min }),
    max !== undefined && t('atMost', { max }),
  ];
  const fault = typed !== undefined && !allows(readNumber(typed)) ? wanted.filter(Boolean).join(' ') : '';
  return (
    <>
      <TextInput
        role="spinbutton"
        inputMode={integer ? 'numeric' : 'decimal'}
        aria-valuenow={value}
        aria-valuemin={min}
        aria-valuemax={max}
        aria-errormessage={fault ? faultId : undefined}
        {...rest}
        // Keeps a form around it from being submitted.
        ref={(input) => input?.setCustomValidity(fault)}
        value={typed ?? String(value ?? '')}
        invalid={fault !== '' || invalid}
        onChange={edit}
        onFocus={() => setBefore(value)}
        onKeyDown={(event) => {
          const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
          if (!step) return;
          event.preventDefault();
          const next = value === undefined ? (min ?? 0) : Number((value + step).toPrecision(15));
          if (allows(next)) edit(String(next));
        }}
        onBlur={(event) => {
          if (!fault) setDraft(undefined);
          rest.onBlur?.(event);
        }}
      />
      {fault && (
        <p id={faultId} role="alert" className="text-sm text-danger">
          {t('notApplied')} {fault}
        </p>
      )}
    </>
  );
}
