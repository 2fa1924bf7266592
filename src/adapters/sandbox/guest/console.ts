import type { Ask } from './ask.ts';

type Write = (...values: unknown[]) => void;

const mostItems = 100;
const deepest = 6;

/** Any value as one line. */
export function show(value: unknown, parents: object[] = []): string {
  if (typeof value === 'string') return parents.length > 0 ? JSON.stringify(value) : value;
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'function') return `[Function ${value.name}]`;
  if (value instanceof Error || value instanceof RegExp) return value.toString();
  if (typeof value !== 'object' || value === null) return String(value);
  if (parents.includes(value)) return '[Circular]';
  if (parents.length > deepest) return '…';
  const inner = (item: unknown): string => show(item, [...parents, value]);
  const fields = value as Record<string, unknown>;
  if (typeof fields.toJSON === 'function') return inner(fields.toJSON());
  if (Array.isArray(value)) return `[${list(value, inner)}]`;
  // An iterator would be used up by showing it.
  if (Symbol.iterator in value && !fields.next) {
    return `${value.constructor?.name} [${list([...(value as Iterable<unknown>)], inner)}]`;
  }
  return `{${list(Object.keys(value), (key) => `${JSON.stringify(key)}:${inner(fields[key])}`)}}`;
}

function list<Item>(items: Item[], write: (item: Item) => string): string {
  return [...items.slice(0, mostItems).map(write), ...(items.length > mostItems ? ['…'] : [])].join(',');
}

function line([first, ...rest]: unknown[]): string {
  const lead =
    typeof first === 'string'
      ? first.replace(/%[sdifoOj]/g, (mark) => (rest.length > 0 ? show(rest.shift()) : mark))
      : show(first);
  return [lead, ...rest.map((value) => show(value))].join(' ');
}

export function createConsole(ask: Ask): Record<string, Write> {
  let room = true;
  const writer =
    (level: string): Write =>
    (...values) => {
      room &&= ask('log', level, values.length > 0 ? line(values) : '');
    };
  const [log, error] = [writer('log'), writer('error')];
  const named = (names: string, write: Write): Record<string, Write> =>
    Object.fromEntries(names.split(' ').map((name) => [name, write]));
  return {
    ...named('log info debug trace dir table group groupCollapsed', log),
    ...named('groupEnd time timeLog timeEnd count countReset clear', () => {}),
    warn: writer('warn'),
    error,
    assert: (holds, ...values) => (holds ? undefined : error('Assertion failed', ...values)),
  };
}
