import { own, sameJson, toText, type Json, type JsonObject, type Path } from '../../core/json.ts';
import { formatTarget } from '../../core/references/parse.ts';

/** Where two unequal values first part, and how each reads there. */
export function firstDifference(
  was: Json | undefined,
  now: Json | undefined,
  path: Path = [],
): { path: string; was: string; now: string } {
  if (was && now && typeof was === 'object' && typeof now === 'object' && Array.isArray(was) === Array.isArray(now)) {
    for (const key of new Set([...Object.keys(was), ...Object.keys(now)])) {
      const [before, after] = [own(was as JsonObject, key), own(now as JsonObject, key)];
      if (!sameJson(before, after))
        return firstDifference(before, after, [...path, Array.isArray(was) ? Number(key) : key]);
    }
  }
  const [before, after] = [toText(was), toText(now)];
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared++;
  const from = Math.max(0, shared - 30);
  const show = (value: Json | undefined, text: string): string => {
    const part = `${from > 0 ? '…' : ''}${text.slice(from, shared + 70)}${text.length > shared + 70 ? '…' : ''}`;
    return typeof value === 'string' ? JSON.stringify(part) : part || '—';
  };
  const place = formatTarget({ root: '', byName: false, path }).replace(/^\./, '');
  return { path: place, was: show(was, before), now: show(now, after) };
}
