import { currentLanguage } from '../i18n/messages.ts';

// Making a formatter costs far more than using one, and a trace formats thousands of values.
const formatters = new Map<string, Intl.NumberFormat>();

function format(value: number, options: Intl.NumberFormatOptions): string {
  const key = currentLanguage() + JSON.stringify(options);
  const formatter = formatters.get(key) ?? new Intl.NumberFormat(currentLanguage(), options);
  formatters.set(key, formatter);
  return formatter.format(value);
}

function measure(
  value: number,
  unit: string,
  maximumFractionDigits = 0,
  unitDisplay: 'narrow' | 'short' = 'narrow',
): string {
  return format(value, { style: 'unit', unit, unitDisplay, maximumFractionDigits });
}

export function formatDuration(ms: number): string {
  if (ms < 999.5) return measure(ms, 'millisecond', ms < 1 ? 1 : 0);
  if (ms < 59_950) return measure(ms / 1000, 'second', 1);
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${measure(minutes, 'minute')} ${measure(seconds % 60, 'second')}`;
  return `${measure(Math.floor(minutes / 60), 'hour')} ${measure(minutes % 60, 'minute')}`;
}

export function formatSize(bytes: number): string {
  if (bytes < 1000) return measure(bytes, 'byte');
  if (bytes < 999_950) return measure(bytes / 1e3, 'kilobyte', 1, 'short');
  if (bytes < 999_950_000) return measure(bytes / 1e6, 'megabyte', 1, 'short');
  return measure(bytes / 1e9, 'gigabyte', 1, 'short');
}

export function formatCount(count: number, notation: 'standard' | 'compact' = 'standard'): string {
  return format(count, { notation });
}

export function formatDateTime(time: number): string {
  return new Date(time).toLocaleString(currentLanguage(), { dateStyle: 'medium', timeStyle: 'short' });
}

const secondsIn = [
  ['year', 31_536_000],
  ['month', 2_592_000],
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function formatRelativeTime(time: number, now = Date.now()): string {
  const seconds = (time - now) / 1000;
  const [unit, length] = secondsIn.find(([, size]) => Math.abs(seconds) >= size) ?? (['second', Infinity] as const);
  // "Yesterday" and "last month" speak of the calendar, which elapsed time does not tell.
  const numeric = unit === 'second' ? 'auto' : 'always';
  return new Intl.RelativeTimeFormat(currentLanguage(), { numeric }).format(Math.trunc(seconds / length), unit);
}
