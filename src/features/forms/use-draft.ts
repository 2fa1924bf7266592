import { useState } from 'react';
import { sameJson } from '../../core/json.ts';

/**
 * Keeps what the user typed, such as `1.` or half a list, for as long as it still stands for `value`.
 * The setter takes the draft and the value that it stands for.
 */
export function useDraft<Draft>(value: unknown, format: () => Draft): [Draft, (draft: Draft, value: unknown) => void] {
  const [held, hold] = useState<{ draft: Draft; value: unknown }>();
  const current = held && sameJson(held.value, value);
  return [current ? held.draft : format(), (draft, meant) => hold({ draft, value: meant })];
}
