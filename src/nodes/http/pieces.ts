import type { Pieces } from '../../core/engine/host.ts';
import { isFile } from '../../core/files/file.ts';
import { formatTarget } from '../../core/references/parse.ts';
import { escapes, type Escape } from '../../core/text.ts';

/** Text with credentials in it. */
export class Slotted {
  constructor(readonly pieces: Pieces) {}
}

/** JSON on its way into a request. */
export type Value = null | boolean | number | bigint | string | Slotted | Value[] | ValueObject;
export type ValueObject = { [key: string]: Value };

export function isNested(value: Value): value is Value[] | ValueObject {
  return typeof value === 'object' && value !== null && !(value instanceof Slotted);
}

export function isRecord(value: Value): value is ValueObject {
  return isNested(value) && !Array.isArray(value);
}

function isJson(value: Value): boolean {
  return isNested(value)
    ? Object.values(value).every(isJson)
    : !(value instanceof Slotted || typeof value === 'bigint');
}

export function asJson(value: Value): Pieces {
  if (isJson(value)) return [JSON.stringify(value)];
  if (value instanceof Slotted) return ['"', ...escaped(value.pieces, 'json'), '"'];
  if (!isNested(value)) return [String(value)];
  if (Array.isArray(value)) return joined([['['], joined(value.map(asJson), ','), [']']]);
  const members = Object.entries(value).map(([key, part]) => [`${JSON.stringify(key)}:`, ...asJson(part)]);
  return joined([['{'], joined(members, ','), ['}']]);
}

/** A value as it reads inside longer text. */
export function asText(value: Value): Pieces {
  if (value instanceof Slotted) return value.pieces;
  if (typeof value === 'string') return [value];
  return value === null ? [] : asJson(value);
}

/** Like `asText`, but a list of plain values is joined with commas, as headers and paths take one. */
export function asItems(value: Value, write = (item: Pieces): Pieces => item): Pieces {
  const items = Array.isArray(value) && !value.some(isNested) ? value : [value];
  return joined(items.map(asText).map(write), ',');
}

export function escaped(pieces: Pieces, escape: Escape): Pieces {
  return pieces.map((piece) =>
    typeof piece === 'string'
      ? escapes[escape](piece)
      : isFile(piece)
        ? piece
        : { ...piece, escapes: [...piece.escapes, escape] },
  );
}

/** Neighbouring texts become one piece. */
export function joined(items: Pieces[], separator = ''): Pieces {
  const pieces: Pieces = [];
  let text = '';
  for (const [index, item] of items.entries()) {
    if (index > 0) text += separator;
    for (const piece of item) {
      if (typeof piece === 'string') text += piece;
      else {
        pieces.push(...(text ? [text] : []), piece);
        text = '';
      }
    }
  }
  return text ? [...pieces, text] : pieces;
}

export function hasSlot(pieces: Pieces): boolean {
  return pieces.some((piece) => typeof piece !== 'string');
}

/** The text for people, with each credential as the author wrote it and each file by its name. */
export function readable(pieces: Pieces): string {
  const written = (name: string): string => `{{${formatTarget({ root: 'credentials', byName: false, path: [name] })}}}`;
  return pieces
    .map((piece) =>
      typeof piece === 'string'
        ? piece
        : isFile(piece)
          ? `[${piece.name}, ${piece.size} bytes]`
          : written(piece.credential),
    )
    .join('');
}

/** The text for finding positions, in which a credential counts as one letter. */
export function outline(pieces: Pieces): string {
  return pieces.map((piece) => (typeof piece === 'string' ? piece : 'x')).join('');
}

/** Takes positions in the `outline`. */
export function slice(pieces: Pieces, from: number, to = Infinity): Pieces {
  let end = 0;
  return pieces.flatMap((piece) => {
    const start = end;
    end += typeof piece === 'string' ? piece.length : 1;
    if (end <= from || start >= to) return [];
    return typeof piece === 'string' ? piece.slice(Math.max(0, from - start), to - start) : piece;
  });
}
