import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { runCode } from '../../../src/adapters/sandbox/node.ts';

/** Local times around the clock changes of each zone below, and in years when zones were seconds apart. */
const script = `
  const days = [[2024, 2, 10], [2024, 10, 3], [2024, 3, 7], [2024, 9, 6], [2011, 11, 30], [1988, 3, 17], [1890, 0, 1], [50, 5, 1]];
  const made = days.flatMap((day) => [0, 1, 2, 3, 23].map((hour) => new Date(...day, hour, 15)));
  const parts = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds'];
  const texts = ['2024-03-10T02:30', '2024-03-10 02:30:00', '2024-03-10', '2024-03', '2024/11/3 1:30', '03-10-2024',
    '2024-3-9', 'March 10, 2024', '3/10/2024, 2:30:00 PM', '2024-03-10T02:30+08:00', '2024-03-10 02:30:00.5 -0300',
    '2024-03-10 02:30Z', '10 Mar 2024 02:30 EST', 'Sun Mar 10 2024 02:30:00 GMT+0800 (CST)', 'Mar 10 2024 (PST)', 'soon'];
  return {
    read: made.map((date) => [date.toJSON(), date.getDay(), date.getYear(), ...parts.map((part) => date['get' + part]())]),
    offsets: made.map((date) => date.getTimezoneOffset()).slice(0, 30),
    set: made.map((date) => [...parts.map((part) => new Date(date)['set' + part](2)), new Date(date).setYear(99)]),
    written: made.map((date) => [date + '', date.toDateString(), date.toTimeString()].map((text) => text.split(' (')[0])),
    local: made.map((date) => [date.toLocaleString(), date.toLocaleDateString(), date.toLocaleTimeString('en-GB')]),
    parsed: texts.map((text) => new Date(text).toJSON()),
    invalid: [String(new Date(NaN)), String(new Date(NaN).getHours()), new Date(NaN).setFullYear(2024), typeof Date()],
    numbers: [(1234567.5).toLocaleString(), (1234.5).toLocaleString('zz'), (1234.5).toLocaleString([])],
    sorted: ['张', 'z', 'ä', '阿'].sort((a, b) => a.localeCompare(b)),
    intl: [Intl.DateTimeFormat().resolvedOptions(), new Intl.RelativeTimeFormat().format(-1, 'day'),
      new Date(0).toLocaleString(undefined, { timeZone: undefined }), new Date(0).toLocaleString('en', { timeZone: 'UTC' })],
  };`;

test.each([
  ['Asia/Shanghai', 'zh-CN'],
  ['America/New_York', 'tr-TR'],
  ['Australia/Lord_Howe', 'sv-SE'],
  ['Pacific/Apia', 'de-DE'],
])('a script in %s and %s gives what Node gives on a machine there', async (timeZone, locale) => {
  const env = { TZ: timeZone, LC_ALL: `${locale.replace('-', '_')}.UTF-8` };
  const there = execFileSync(process.execPath, ['--print', `JSON.stringify((() => {${script}})())`], { env });
  const context = { signal: new AbortController().signal, span: 'code', report() {}, region: { timeZone, locale } };
  const { value } = await runCode({ code: script, inputs: {}, timeoutMs: 20_000 }, context);
  expect(value).toEqual(JSON.parse(there.toString()));
});

test('a script that is run again gets the wording that it got on a machine with other locale data', async () => {
  const context = { signal: new AbortController().signal, span: 'code', report() {}, region: { locale: 'en-US' } };
  const run = (n: number, entropy?: any) =>
    runCode({ code: 'return inputs.n.toLocaleString()', inputs: { n }, timeoutMs: 20_000, entropy }, context);
  const elsewhere = JSON.parse(JSON.stringify((await run(1000)).entropy).replace('1,000', '1 000'));
  expect(await run(1000, elsewhere)).toEqual({ value: '1 000', entropy: elsewhere });
  expect((await run(2000, elsewhere)).value).toBe('2,000');
});
