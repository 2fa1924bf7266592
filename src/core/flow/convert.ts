import { isSafeNumber } from 'lossless-json';
import { isFile } from '../files/file.ts';
import { isObject, own, tryParseJson, type Json } from '../json.ts';
import type { FieldType } from './types.ts';

const isoPattern = /^(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?$/;

function toDatetime(text: string): string | undefined {
  const day = isoPattern.exec(text)?.[1];
  if (!day || Number.isNaN(Date.parse(text))) return undefined;
  // Date rolls 30 February over into March.
  return new Date(day).toJSON()?.startsWith(day) ? text.replace(' ', 'T') : undefined;
}

/** The value as the given type, where that is unambiguous and exact; else undefined. */
export function convert(value: Json, type: FieldType): Json | undefined {
  const text = typeof value === 'string' ? value.trim() : '';
  switch (type) {
    case 'text':
      return typeof value === 'object' ? undefined : String(value);
    case 'number': {
      if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
      const isNumber = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i.test(text);
      return isNumber && isSafeNumber(text.replace(/^\+/, '')) ? Number(text) : undefined;
    }
    case 'boolean':
      return typeof value === 'boolean' ? value : own({ true: true, false: false }, text.toLowerCase());
    case 'datetime':
      return toDatetime(text);
    case 'file':
      return [value].flat().length === 1 ? [value].flat().find(isFile) : undefined;
    case 'files':
      return [value].flat().every(isFile) ? [value].flat() : undefined;
    case 'array':
    case 'object': {
      const parsed = text ? tryParseJson(text) : value;
      return (type === 'array' ? Array.isArray(parsed) : isObject(parsed)) ? parsed : undefined;
    }
  }
}
