import type { Json } from '../../core/json.ts';

/** `JSON.stringify` escapes the control characters below the space. */
const invisible = /[\p{Cf}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\x7f-\x9f]/gu;

/** JSON with invisible and direction-changing characters escaped, so that what is read is what is sent. */
export function visibleJson(value: Json): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(value, null, 2).replace(invisible, (hidden) => hidden.split('').map(escape).join(''));
}
