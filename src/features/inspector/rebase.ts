import { isObject, own, sameJson, type Json } from '../../core/json.ts';

type Part = Json | undefined;

/** Makes the change that led from `base` to `edited` in `latest`. Where both changed one value, `edited` wins. */
export function rebase<T extends Part>(base: T, edited: T, latest: T): T {
  return merge(base, edited, latest) as T;
}

function merge(base: Part, edited: Part, latest: Part): Part {
  if (sameJson(base, latest)) return edited;
  if (sameJson(base, edited)) return latest;
  if (Array.isArray(base) && Array.isArray(edited) && Array.isArray(latest)) return mergeItems(base, edited, latest);
  if (!isObject(base) || !isObject(edited) || !isObject(latest)) return edited;
  return Object.fromEntries(
    Object.keys({ ...edited, ...latest }).flatMap((key) => {
      const part = merge(own(base, key), own(edited, key), own(latest, key));
      return part === undefined ? [] : [[key, part]];
    }),
  );
}

/** Items have no ids, so they can be followed only while one side has left them in their places. */
function mergeItems(base: Json[], edited: Json[], latest: Json[]): Json[] {
  if (latest.length !== base.length) return edited;
  const unmatched = new Set(base.keys());
  return edited.map((item, index) => {
    const from = [index, ...unmatched].find((place) => unmatched.has(place) && sameJson(base[place], item));
    if (from === undefined) return edited.length === base.length ? rebase(base[index]!, item, latest[index]!) : item;
    unmatched.delete(from);
    return latest[from]!;
  });
}
