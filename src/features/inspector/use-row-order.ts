import { useState } from 'react';

/**
 * An object's keys in the order in which their rows are on screen. JavaScript moves a key such as `2024` to the front,
 * which would move its row away while it is being typed.
 */
export function useRowOrder(keys: readonly string[]): readonly string[] {
  const [shown, setShown] = useState(keys);
  const added = keys.filter((key) => !shown.includes(key));
  if (added.length === 0 && keys.length === shown.length) return shown;
  // A key that came while another went was renamed.
  const renamed = shown.flatMap((key) => (keys.includes(key) ? key : (added.shift() ?? [])));
  const next = [...renamed, ...added];
  setShown(next);
  return next;
}
