import type { ReactNode } from 'react';
import { sameJson, toText, type Json } from '../../core/json.ts';
import { Button } from '../../ui/controls/button.tsx';
import { useRowAria } from '../../ui/controls/form-row.tsx';
import { optionsOf } from './faults.ts';
import type { FormField } from './form-field.ts';
import { t } from './messages.ts';
import { visibleText } from './visible-text.ts';

interface OptionButtonsProps {
  field: FormField;
  value?: Json;
  onChange: (value: Json | undefined) => void;
}

export function nameOfOption({ options = [], titles }: FormField, option: Json | undefined): string {
  const shown = titles?.[options.findIndex((each) => sameJson(each, option))] ?? option;
  return typeof shown === 'boolean' ? t(shown ? 'yes' : 'no') : visibleText(toText(shown)) || '""';
}

/** A button for each option, or for yes and no. Pressing the chosen one again takes the choice back. */
export function OptionButtons({ field, value, onChange }: OptionButtonsProps): ReactNode {
  const { 'aria-invalid': isInvalid, ...aria } = useRowAria(undefined);
  const options = field.options?.length ? optionsOf(field) : [true, false];
  return (
    <div role="group" {...aria} tabIndex={-1} data-invalid={isInvalid} className="flex flex-wrap gap-1.5 outline-none">
      {options.map((option, index) => {
        const isChosen = sameJson(option, value);
        return (
          <Button
            key={index}
            aria-pressed={isChosen}
            className="h-auto! min-h-7 max-w-full py-1 wrap-anywhere whitespace-normal!"
            onClick={() => onChange(isChosen ? undefined : option)}
          >
            {nameOfOption(field, option)}
          </Button>
        );
      })}
    </div>
  );
}
