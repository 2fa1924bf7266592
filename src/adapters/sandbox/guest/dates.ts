import { localSetters } from '../bridged.ts';
import type { Ask } from './ask.ts';

/**
 * A `Date` that leaves local times to the host. QuickJS is an hour out around a change of daylight saving time,
 * and cannot read all that `toLocaleString` writes.
 */
export function createDate(ask: Ask): DateConstructor {
  const { parse } = Date;
  const read = (text: string): number =>
    /^\d{4}-\d\d-\d\d(T[\d:.]+Z)?$/.test(text) ? parse(text) : ask('parseDate', text);
  Date.parse = (text: unknown) => read(String(text));

  for (const method of localSetters) {
    Reflect.set(Date.prototype, method, function (this: Date, ...values: unknown[]) {
      return this.setTime(ask('setLocalTime', this.getTime(), method, values.map(Number)));
    });
  }

  function toTime(values: unknown[]): unknown[] {
    if (values.length > 1) return [ask('localTime', values.map(Number))];
    return typeof values[0] === 'string' ? [read(values[0])] : values;
  }
  return (Date.prototype.constructor = new Proxy(Date, {
    construct: (Native, values, Wanted) => Reflect.construct(Native, toTime(values), Wanted) as Date,
  }));
}
