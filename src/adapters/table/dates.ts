import { FlowError } from '../../core/failure.ts';
import { convert } from '../../core/flow/convert.ts';
import { errors } from './errors.ts';

export type DateOrder = 'dayFirst' | 'monthFirst';

const months = 'january february march april may june july august september october november december'.split(' ');
const weekday = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const clock =
  /(?:,? +(?:at )?|T|(?<=日))(上午|下午)? ?(\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT)? ?([+-]\d\d:?\d\d)?$/i;

const twoDigits = (part: string | number): string => String(part).padStart(2, '0');

/** A date as people and spreadsheets write it, in ISO 8601; other text as it is. */
export function isoDate(value: string, findOrder: () => DateOrder | undefined): string {
  // No date is this long, and the patterns would be slow on text that is.
  if (value.length > 60) return value;
  const time = clock.exec(value);
  const readings = readingsOf(value.slice(0, time?.index).replace(weekday, ''), value)
    .map(([year, month, day]) => `${year}-${twoDigits(month)}-${twoDigits(day)}${time ? isoTime(time) : ''}`)
    .filter((reading) => convert(reading, 'datetime') !== undefined);
  const [first = value, second = first] = readings;
  if (first === second) return first;
  const order = findOrder();
  if (order) return order === 'dayFirst' ? first : second;
  throw new FlowError(errors.ambiguousDate({ value, first, second }));
}

/** The order of a text that is a date in only one, as 31/01/2027 is. */
export function onlyOrder(value: string): DateOrder | undefined {
  const [, first = '', second = '', year] =
    /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})\b/.exec(value.replace(weekday, '')) ?? [];
  const exists = (month: string, day: string): boolean =>
    convert(`${year}-${twoDigits(month)}-${twoDigits(day)}`, 'datetime') !== undefined;
  if (!year || exists(first, second) === exists(second, first)) return undefined;
  return exists(second, first) ? 'dayFirst' : 'monthFirst';
}

/** The years, months and days that it could mean, with the day-first reading first. */
function readingsOf(date: string, value: string): (readonly [string, string | number, string])[] {
  const packed = /^(\d{4})(\d\d)(\d\d)$/.exec(date)?.slice(1);
  const parts = packed ?? date.replace(/(?<=\d)(?:st|nd|rd|th)\b|[日号.]$/gi, '').split(/[-/.,\s年月]+/);
  if (parts.length !== 3) return [];
  const numbers = parts.filter((part) => /^\d+$/.test(part));
  const word = parts.find((part) => !numbers.includes(part))?.toLowerCase();
  const month = word && word.length > 2 ? months.findIndex((name) => name.startsWith(word)) + 1 : 0;
  if (numbers.length !== (month ? 2 : 3)) return [];
  if (numbers.every(({ length }) => length <= 2)) throw new FlowError(errors.shortYear({ value }));
  const [a, b, c] = numbers as [string, string, string];
  if (month) return [a.length === 4 ? [a, month, b] : [b, month, a]];
  if (a.length === 4) return [[a, b, c]];
  return [[c, b, a] as const, [c, a, b] as const];
}

function isoTime([, period, hours, minutes, seconds = '', letter, utc, offset]: RegExpExecArray): string {
  const half = letter?.toLowerCase() ?? (period && (period === '下午' ? 'p' : 'a'));
  const hour = half && Number(hours) <= 12 ? (Number(hours) % 12) + (half === 'p' ? 12 : 0) : Number(hours);
  return `T${twoDigits(hour)}:${minutes}${seconds}${offset ?? (utc ? 'Z' : '')}`;
}
