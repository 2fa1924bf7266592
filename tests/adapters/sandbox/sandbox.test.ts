import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { runCode } from '../../../src/adapters/sandbox/node.ts';

function call(
  code,
  { inputs = {}, timeoutMs = 20_000, entropy, integers, signal = new AbortController().signal, report = () => {} } = {},
) {
  return runCode({ code, inputs, timeoutMs, entropy, integers }, { signal, span: 'code', report });
}
const valueOf = async (code, options) => (await call(code, options)).value;
const failureOf = (code, options) =>
  call(code, options).then(
    () => expect.unreachable(),
    (error) => error.failure,
  );

describe('values', () => {
  test('any JSON arrives and returns unchanged', async () => {
    const check = async (value) => {
      expect(JSON.stringify(await valueOf('return inputs.value', { inputs: { value } }))).toBe(JSON.stringify(value));
    };
    await fc.assert(fc.asyncProperty(fc.jsonValue({ stringUnit: 'binary' }), check), { seed: 1, numRuns: 300 });
    await check(
      JSON.parse('{"__proto__":{"a":1},"7":"\\ud800\\u0000é中","length":[-2147483648,2147483647,2147483648]}'),
    );
    await check({ 0: 1, '-1': 2, '01': 3, 2147483647: 4, 2147483648: 5, 4294967295: 6 });
    await check(['x'.repeat(100_000) + '中', '\ufeffa']);
  });

  test('inputs behave like values made inside', async () => {
    const code = `return [inputs.byId[7], inputs.a === 'é', inputs.b.slice(1) === 'é', inputs.list instanceof Array]`;
    const inputs = { byId: { 7: 'seven' }, a: 'é', b: '中é', list: [] };
    expect(await valueOf(code, { inputs })).toEqual(['seven', true, true, true]);
  });

  test.each([
    ['', null],
    ['return 1 // done', 1],
    ['const inputs = 2; return inputs', 2],
    ['return [5n, 7615917337495251231n]', [5, '7615917337495251231']],
    ['return { m: new Map([["a", new Set([1])]]) }', { m: { a: [1] } }],
    ['return new Map([[{ a: 1 }, 2]])', [[{ a: 1 }, 2]]],
    ['return [new Date(0), new Uint8Array([1]), /a/g]', ['1970-01-01T00:00:00.000Z', [1], '/a/g']],
    ['return new RangeError("no")', { name: 'RangeError', message: 'no' }],
    ['return new Function("a", "return a * 2")(4)', 8],
    ['const depth = (n) => (n ? depth(n - 1) + 1 : 0); return depth(1000)', 1000],
  ])('%j gives %j', async (code, value) => {
    expect(await call(code)).toEqual({ value });
  });

  test.each([
    '({ name: 1, length: 2, value: 3, "": 4, 2: 5, 1: 6, 4294967295: 7, "Symbol.iterator": 8, "<eval>": 9 })',
    '[null, -0, -(2 ** 31), 2 ** 53, 1e21, 1e-7, { gone: undefined }]',
    '({ [Symbol("a")]: 1, [Symbol.iterator]: 2, kept: 3 })',
    '({ [Symbol.toStringTag]: 2, kept: 3 })',
    '({ get a() { return 1 } })',
    'Object.defineProperty({ a: 1 }, "hidden", { value: 2 })',
    'new (class { a = 1; #b = 2; get c() { return 3 } })()',
    '[new (class { a = 1; toJSON() { return "mine" } })()]',
    '[new URL("https://a.test/b"), new URLSearchParams("a=1")]',
    '[new Proxy({ a: 1 }, {}), Object(1), Object("a"), Object.create({ inherited: 1 })]',
    '/(?<a>b)/.exec("abc")',
    '((shared) => [shared, shared])({ a: [1] })',
    '["é".repeat(9000) + "中".repeat(9000), "abcdef".repeat(999).slice(7, -7)]',
  ])('%s returns as JSON.stringify would write it', async (expression) => {
    expect(JSON.stringify(await valueOf(`return ${expression}`))).toBe(JSON.stringify(runInThisContext(expression)));
  });

  test.each([
    ['const a = {}; a.a = a; return a', /circular/],
    ['return { toJSON() { throw new Error("mine") } }', /mine/],
  ])('%j is refused', async (code, reason) => {
    expect(await failureOf(code)).toMatchObject({ code: 'sandbox.notJson', message: expect.stringMatching(reason) });
  });
});

describe('a result that is not what the author meant', () => {
  test.each([
    ['return { before: Date.parse("soon") }', 'NaN at result.before'],
    ['return 1 / 0', 'Infinity at result.'],
    ['return { a: { b: [] }, "the rows": [{ n: 1 }, { n: -1 / 0 }] }', '-Infinity at result["the rows"][1].n'],
    ['return { a: [null], when: new Date("soon") }', 'Invalid Date at result.when'],
    ['return new Map([["a", new Set([new Float64Array([1, NaN])])]])', 'NaN at result.a[0][1]'],
    ['return [Object(NaN)]', 'NaN at result[0]'],
    ['return { toJSON: () => ({ n: NaN }) }', 'NaN at result.n'],
    ['return [{ name: 1 }].map((row) => row.nmae)', 'undefined at result[0]'],
    ['return () => 1', 'function at result,'],
    ['return { when: Date.now }', 'function at result.when'],
    ['return { a: Symbol() }', 'symbol at result.a'],
    ['return { seen: new WeakSet() }', 'WeakSet at result.seen'],
    ['return [1].map(async (n) => n)', 'Promise at result[0]'],
    ['return inputs.nope', 'returned undefined'],
    ['if (inputs.stop) return;\nreturn inputs.nope', 'returned undefined'],
    ['return\n  { a: 1 }', 'returned undefined'],
    ['function main() { return 1 }', 'without returning'],
    ['const main = async () => { console.log(1); await 0 }', 'without returning'],
    ['async function main() { console.log(1); return 1 }\nawait main()', 'without returning'],
    ['let total = 0; for (const n of [1]) total += n', 'without returning'],
    ['1 + 2', 'without returning'],
    ['[1].forEach(async () => {\nthrow new Error("lost") }); return 1', 'line 2: Error: lost'],
    ['new Set([1]).forEach(async () => { await 0; await 0; throw new Error("lost") }); return 1', 'Error: lost'],
    ['const check = async () => { throw new Error("lost") }; check(); return 1', 'Error: lost'],
    ['Promise.resolve().then(() => null.a); return 1', 'TypeError'],
    ['[1].map(async () => { throw new Error("lost") }); return 1', 'Error: lost'],
    ['await new Promise((done) => { setTimeout(async () => null.a); setTimeout(done, 5) }); return 1', 'TypeError'],
    ['let sum = 0; [1].forEach(async (n) => { sum += await n }); return sum', 'still running'],
  ])('%j fails', async (code, message) => {
    expect((await failureOf(code)).message).toContain(message);
  });

  test.each([
    ['if (inputs.bad) throw new Error("bad")', null],
    ['console.log(inputs)', null],
    ['await new Promise((done) => setTimeout(done, 1))', null],
    ['if (inputs.go) return 1', null],
    ['if (!inputs.go) return; else return inputs.nope', null],
    [
      'return new Map([[1, "a"], ["1", "b"]])',
      [
        [1, 'a'],
        ['1', 'b'],
      ],
    ],
    ['const seen = []; [1].forEach(async (n) => seen.push(n)); return seen', [1]],
    ['const fail = async () => null.a; fail().catch(() => {}); try { await fail() } catch { return 2 }', 2],
    ['"use strict"; Promise.resolve(); return (function () { return typeof this })()', 'undefined'],
    ['class A { a = 1 } class B extends A { constructor() { super() } async c() {} } return new B()', { a: 1 }],
  ])('but %j gives %j', async (code, value) => {
    expect(await valueOf(code)).toEqual(value);
  });
});

test('a big integer is a BigInt at the given paths, and returns exact', async () => {
  const id = '7615917337495251231';
  const options = { inputs: { id, rows: [{ id }], text: id }, integers: [['id'], ['rows', 0, 'id']] };
  const code = 'return [inputs.id + 1n, typeof inputs.rows[0].id, typeof inputs.text]';
  expect(await valueOf(code, options)).toEqual(['7615917337495251232', 'bigint', 'string']);
});

test.each([
  ['crypto.subtle.digest("SHA-256", "text")', /takes bytes/],
  ['crypto.subtle.digest("MD5", new Uint8Array(1))', /MD5 is not available/],
  ['crypto.subtle.encrypt()', /encrypt is not available/],
  ['crypto.subtle.importKey("raw", new TextEncoder().encode(inputs.key), { name: "HMAC", hash: "SHA-1" })', /empty/],
])('%s is refused', async (expression, message) => {
  expect((await failureOf(`return await ${expression}`)).message).toMatch(message);
});

describe('isolation', () => {
  test('nothing that one call does is seen by the next', async () => {
    await call(`leak = 1; Object.prototype.leak = 2; Array.prototype.map = null; URL.leak = 3; JSON.parse = null;
      Object.freeze(Math); globalThis.big = Array.from({ length: 300000 }, (_, n) => ({ n }));
      setTimeout(() => { globalThis.late = 1 }); return new Map()`);
    const seen = `await new Promise((done) => setTimeout(done, 1));
      return [typeof leak, ({}).leak ?? null, URL.leak ?? null, typeof late, typeof big, typeof new Map().toJSON, Object.isFrozen(Math), [1].map(String)]`;
    expect(await valueOf(seen)).toEqual(['undefined', null, null, 'undefined', 'undefined', 'undefined', false, ['1']]);
  });

  test('the host is out of reach, through a bridge too', async () => {
    const names = ['process', 'require', 'fetch', 'postMessage', 'indexedDB', 'document', 'host', 'ask'];
    const code = `return inputs.names.filter((name) => URL.constructor('return typeof ' + name)() !== 'undefined')`;
    expect(await valueOf(code, { inputs: { names } })).toEqual([]);
    expect((await failureOf('await import("node:fs")')).message).toMatch(/could not load/);
  });
});

describe('failures', () => {
  test.each([
    ['for (;;) {}', 'timeout', 100],
    ['for (;;) try { for (;;); } catch {}', 'timeout', 100],
    ['for (;;) await 0', 'timeout', 100],
    ['/^(a+)+$/.test("a".repeat(60) + "!")', 'timeout', 100],
    ['Array.prototype.indexOf.call({ length: 2 ** 50 }, 1)', 'timeout', 100],
    ['await new Promise((done) => setTimeout(done, 1e9))', 'timeout', 100],
    ['const all = []; for (;;) all.push(new Array(1e5).fill(1))', 'memory'],
    ['const all = []; for (;;) try { all.push(new Uint8Array(1e7)) } catch {}', 'memory'],
    ['const all = []; for (;;) all.push({ a: {} })', 'memory'],
    ['let text = "x"; for (;;) text += text', 'memory'],
    ['const again = () => again() + 1; again()', 'recursion'],
    ['JSON.parse("[".repeat(1e6))', 'recursion'],
    ['await new Promise(() => {})', 'neverSettles'],
  ])('%j fails with %s, and the next call works', async (code, kind, timeoutMs = 20_000) => {
    expect((await failureOf(code, { timeoutMs })).code).toBe(`sandbox.${kind}`);
    expect(await valueOf('return 1')).toBe(1);
  });

  test.each([
    ['const a = null;\n\nreturn a.b', /on line 3: TypeError/],
    ['await 0;\nthrow new Error("mine")', /on line 2: Error: mine/],
    ['const a = 1;\nreturn missing', /on line 2: ReferenceError/],
    ['\nnew URL("nowhere")', /on line 2: TypeError/],
    ['\n\nJSON.parse("{")', /failed on line 3: SyntaxError/],
    ['await new Promise(() => setTimeout(() => {\nthrow new Error("late") }))', /on line 2: Error: late/],
    ['const a = 1;\nconst = 2;\nreturn a', /syntax error on line 2/],
    ['if (true) {\nreturn 1\n', /syntax error on line 2/],
    ['const a = {};\nString(a)\nconst b = a.b.c\nreturn b', /on line 3: TypeError/],
    ['const a = {};\nreturn {\n  one: a.b,\n  two: a.b.c,\n}', /on line 4: TypeError/],
    ['let a = 1\na++\nif (typeof b)\n  return b', /on line 4: ReferenceError/],
    ['const a = Math.random();\n\nconst { b } = inputs[a];', /on line 3: TypeError/],
    ['const a = 1;\n\nfor (const b of inputs.none) {\n}', /on line 3: TypeError/],
    ['[{}].map((row) => {\n  const a = 1;\n  return row.a.b;\n})', /on line 3: TypeError/],
    ['\nawait fetch(inputs.url)', /on line 2: ReferenceError: fetch is not defined.*HTTP node/],
    ['/(a)/.test("a");\nreturn RegExp.$1', /on line 2: TypeError: RegExp.\$1 is not available/],
    ['throw { status: 404 }', /failed: {"status":404}/],
  ])('%j names its place', async (code, message) => {
    expect((await failureOf(code)).message).toMatch(message);
  });

  test('abort ends running and waiting calls, and no others', async () => {
    const stop = new AbortController();
    const options = { signal: stop.signal, timeoutMs: 600_000, report: () => stop.abort(new Error('Stopped')) };
    const stopped = Array.from({ length: 20 }, () => call('console.log(1); for (;;);', options).catch(String));
    const other = valueOf('return 2');
    expect(new Set(await Promise.all(stopped))).toEqual(new Set(['Error: Stopped']));
    expect(await other).toBe(2);
    await expect(call('return 1', options)).rejects.toThrow('Stopped');
  });
});

describe('calls side by side', () => {
  test('a slow call does not hold up a quick one', async () => {
    const stop = new AbortController();
    const slow = call('for (;;);', { signal: stop.signal, timeoutMs: 600_000 });
    expect(await valueOf('return 1')).toBe(1);
    stop.abort();
    await expect(slow).rejects.toThrow(/abort/);
  });

  test('10,000 queued calls each get their own result and their own time', async () => {
    const numbers = Array.from({ length: 10_000 }, (_, n) => n);
    const calls = numbers.map((n) => valueOf('return inputs.n', { inputs: { n }, timeoutMs: 1000 }));
    expect(await Promise.all(calls)).toEqual(numbers);
  });
});

describe('console', () => {
  test('output arrives before a failure', async () => {
    const logs = [];
    const code =
      'const a = { n: 1n }; a.a = a; console.log("%s!", "hi", a, [1]); console.error(new Error("x")); null.a';
    await failureOf(code, { report: (log) => logs.push(log) });
    expect(logs).toEqual([
      { type: 'log', level: 'log', text: 'hi! {"n":1n,"a":[Circular]} [1]' },
      { type: 'log', level: 'error', text: 'Error: x' },
    ]);
  });

  test('output is bounded, and says so', async () => {
    const logs = [];
    await call('for (let n = 0; n < 1e5; n++) console.log(n)', { report: (log) => logs.push(log) });
    expect(logs).toHaveLength(1001);
    expect(logs.at(-1)).toMatchObject({ text: expect.stringMatching(/left out/), notice: { code: 'sandbox.logFull' } });
  });
});

test.each([
  `(1234567.891).toLocaleString('de-DE', { style: 'currency', currency: 'EUR' })`,
  `[NaN, -Infinity, -0, 12345678901234567890n].map((n) => n.toLocaleString('en'))`,
  `[1000, new Date(0)].toLocaleString('de', { timeZone: 'UTC' })`,
  `[new Date(0).toLocaleDateString('zh-CN', { dateStyle: 'full' }), new Date(NaN).toLocaleTimeString()]`,
  `[undefined, { month: 'long' }, { hour: '2-digit' }, { timeZoneName: 'short' }, { hour12: false }].flatMap((options) =>
     ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'].map((method) => new Date(0)[method]('en-US', options)))`,
  `['1/15/2024, 3:04:05\u202fPM', '2024/1/5 9:05', '2024-01-15', 'soon'].map((text) => [new Date(text).toJSON(), String(Date.parse(text))])`,
  `{ class Day extends Date {} const day = new Day(2024, 0, 31); day.setMonth(1);
     return [day.toJSON(), day instanceof Day, new Date(day), new Date(0).constructor === Date, new Date(2024, NaN).toJSON(), String(day.setDate())] }`,
  `['b', 'ä', 'A', 'a10', 'a2'].sort((a, b) => a.localeCompare(b, 'de', { numeric: true }))`,
  `['张', '啊', '李'].sort(new Intl.Collator('zh').compare)`,
  `[1, 2000].map(new Intl.NumberFormat('en').format)`,
  `Intl.DateTimeFormat('en', { timeZone: 'Asia/Shanghai', timeStyle: 'short' }).formatToParts(new Date(0))`,
  `[Intl.DateTimeFormat().resolvedOptions().timeZone, 'i'.toLocaleUpperCase('tr')]`,
  `[new Intl.RelativeTimeFormat('en').format(-1, 'day'), new Intl.ListFormat('en').format(new Set(['a', 'b']))]`,
  `[...new Intl.Segmenter('zh', { granularity: 'word' }).segment('我有美元')].map((part) => part.segment)`,
  `{ try { new Intl.NumberFormat('en', { style: 'currency' }) } catch (error) { return error instanceof TypeError } }`,
  `{ const url = new URL('../b?x=1&x=2#h', 'https://例子.test/a/c'); url.searchParams.set('x', '中 &'); url.port = 81;
     const before = url.href; url.search = 'y=3'; return [before, url, url.origin, [...url.searchParams]] }`,
  `{ const query = new URLSearchParams({ b: 1, a: 'x y' }); query.append('b', 2); query.sort(); query.delete('b', 1);
     return [String(query), query.size, query.get('z'), [...query.keys()], URL.canParse('no')] }`,
  `[btoa('é\\0'), atob('6QA='), [...new TextEncoder().encode('中😀\\ud800')]]`,
  `{ const decoder = new TextDecoder();
     return [decoder.decode(new Uint8Array([228, 184]), { stream: true }), decoder.decode(new Uint8Array([173]))] }`,
  `{ const a = { when: new Date(5), map: new Map([[1, [2]]]) }; a.self = a; const b = structuredClone(a);
     return [b !== a, b.self === b, b.when.getTime(), b.map.get(1), b.map.get(1) === a.map.get(1)] }`,
  `new Promise((done) => { const order = []; setTimeout(() => done(order), 60); setTimeout((n) => order.push(n), 0, 1);
     clearTimeout(setTimeout(() => order.push('never'))); const id = setInterval(() => { order.push(2); clearInterval(id) }, 2);
     queueMicrotask(() => order.push(0)) })`,
  `Promise.all(['SHA-1', 'sha-256', { name: 'SHA-384' }, 'SHA-512'].map(async (hash) => {
     const [secret, data] = ['密钥'.repeat(30), '..a=1&b=中'].map((text) => new TextEncoder().encode(text).subarray(2));
     const key = await crypto.subtle.importKey('raw', secret, { name: 'HMAC', hash }, false, ['sign', 'verify']);
     const [digest, signature] = [await crypto.subtle.digest(hash, data), await crypto.subtle.sign('HMAC', key, data)];
     return [[...new Uint8Array(digest)], [...new Uint8Array(signature)],
       await crypto.subtle.verify('HMAC', key, signature, data), await crypto.subtle.verify('HMAC', key, digest, data)] }))`,
])('a script gets what the host would give: %s', async (body) => {
  const code = `return (() => ${body})()`;
  const expected = await runInThisContext(`(async () => { ${code} })()`);
  expect(await valueOf(code)).toEqual(JSON.parse(JSON.stringify(expected)));
});

describe('clock and chance', () => {
  const code = `const start = Date.now(); let spins = 0; while (Date.now() < start + 5) spins++;
    await new Promise((done) => setTimeout(done, 20));
    return { start, spins, waited: new Date() - start, random: Math.random(), id: crypto.randomUUID(), tick: performance.now(),
      text: new Intl.DateTimeFormat('en', { second: 'numeric', fractionalSecondDigits: 3 }).format() }`;

  test('differ from call to call, and repeat when their record is given back', async () => {
    const before = Date.now();
    const first = await call(code);
    expect(first.value.start).toBeGreaterThanOrEqual(before);
    expect(first.value.waited).toBeGreaterThanOrEqual(24);
    expect(first.value.id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    expect((await valueOf(code)).random).not.toBe(first.value.random);
    expect(await call(code, { entropy: first.entropy })).toEqual(first);
  });

  test('are kept by a failure too, so that it can be repeated', async () => {
    const failing = 'throw new Error(`${Math.random()} ${Date.now()}`)';
    const { message, entropy } = await call(failing).catch((error) => error);
    await expect(call(failing, { entropy })).rejects.toThrow(message);
  });

  test('the clock ticks on past the end of a record', async () => {
    expect((await valueOf(code, { entropy: { seed: [], times: [[1000, 1]] } })).start).toBe(1000);
  });
});
