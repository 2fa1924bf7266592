import type { Ask } from './ask.ts';

type Method = (this: Date, ...values: unknown[]) => unknown;

const settableParts = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];

/**
 * A `Date` whose local times are those of the run's zone. QuickJS knows only the machine's, is an hour out around a
 * change of daylight saving time, and cannot read all that `toLocaleString` writes.
 */
export function createDate(ask: Ask): DateConstructor {
  const Native = Date;
  const { parse, UTC } = Date;
  const methods = Date.prototype as unknown as Record<string, Method>;
  const read = (text: string): number =>
    /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(text) ? parse(text) : ask('parseDate', text);
  Date.parse = (text: unknown) => read(String(text));

  // Scripts read several parts of one date in a row.
  let last = { time: NaN, offset: NaN };
  function offsetOf(date: Date): number {
    const time = date.getTime();
    if (time !== last.time) last = { time, offset: Number.isNaN(time) ? NaN : ask('zoneOffset', time) };
    return last.offset;
  }
  /** A date whose UTC parts are the local parts of this one. */
  const wallOf = (date: Date): Date => new Native(date.getTime() + offsetOf(date));

  for (const part of [...settableParts, 'Day']) {
    const getUtc = methods[`getUTC${part}`] as Method;
    methods[`get${part}`] = function () {
      return getUtc.call(wallOf(this));
    };
  }
  for (const part of settableParts) {
    const setUtc = methods[`setUTC${part}`] as Method;
    methods[`set${part}`] = function (...values) {
      return this.setTime(ask('fromWallTime', setUtc.apply(wallOf(this), values)));
    };
  }

  function describe(date: Date, wanted: 'day' | 'time' | 'both'): string {
    if (Number.isNaN(date.getTime())) return 'Invalid Date';
    const [weekday, day, month, year, clock] = wallOf(date).toUTCString().split(/,? /);
    const offset = offsetOf(date);
    const zone = new Native(Math.abs(offset)).toISOString().slice(11, 16).replace(':', '');
    const texts = { day: `${weekday} ${month} ${day} ${year}`, time: `${clock} GMT${offset < 0 ? '-' : '+'}${zone}` };
    return wanted === 'both' ? `${texts.day} ${texts.time}` : texts[wanted];
  }
  const others: Record<string, (date: Date, value: unknown) => unknown> = {
    getTimezoneOffset: (date) => 0 - Math.trunc(offsetOf(date) / 60_000),
    getYear: (date) => date.getFullYear() - 1900,
    setYear: (date, year) => date.setFullYear(new Native(UTC(Number(year))).getUTCFullYear()),
    toString: (date: Date) => describe(date, 'both'),
    toDateString: (date) => describe(date, 'day'),
    toTimeString: (date) => describe(date, 'time'),
  };
  for (const [name, method] of Object.entries(others)) {
    methods[name] = function (value) {
      return method(this, value);
    };
  }

  function toTime(values: unknown[]): unknown[] {
    if (values.length > 1) return [ask('fromWallTime', UTC(...(values as [number])))];
    return typeof values[0] === 'string' ? [read(values[0])] : values;
  }
  return (Date.prototype.constructor = new Proxy(Date, {
    construct: (_native, values, Wanted) => Reflect.construct(Native, toTime(values), Wanted) as Date,
    apply: () => describe(new Native(), 'both'),
  }));
}
