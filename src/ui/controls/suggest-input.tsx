import { useId, type ReactNode } from 'react';
import { TextInput, type TextProps } from './text-input.tsx';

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
