import { namer } from '../../core/flow/edits/names.ts';

/** Hands out distinct names that every provider accepts for a tool. */
export function toolNamer(): (wanted: string) => string {
  const distinct = namer([], '_');
  return (wanted) => {
    const plain = wanted.replace(/\W+/g, '_').replace(/^_+|_$/g, '');
    const name = /^[A-Za-z]/.test(plain) ? plain : `tool${plain && '_'}${plain}`;
    const whole = distinct(name.slice(0, 64));
    return whole.length <= 64 ? whole : distinct(name.slice(0, 56));
  };
}

/** The same for a tool's parameters. */
export function parameterNamer(): (wanted: string) => string {
  const distinct = namer(['__proto__'], '_');
  return (wanted) => distinct(wanted.replace(/[^\w.-]+/g, '_').slice(0, 60) || 'value');
}
