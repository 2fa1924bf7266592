import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runCode } from '../../../src/adapters/sandbox/node.ts';
import { syntaxError } from '../../../src/adapters/sandbox/syntax.ts';
import { withNamesResolved } from '../../../src/core/flow/corrections.ts';
import { loadFlow } from '../../../src/index.ts';
import { everyKind, faults, hiddenFaults, planted } from '../../support/faults.ts';
import { chainOf, code, fileOf, flowOf, input, output, prompt } from '../../support/flows.ts';
import { tries } from '../../support/release.ts';
import { problemsOf, run } from '../../support/run.ts';

const steps = fc.shuffledSubarray(Object.keys(everyKind), { minLength: 1 });
const someOf = <T>(list: T[]) => fc.shuffledSubarray(list, { maxLength: 4 });

test('a fault planted in a random flow is listed at its own place, and one in a hidden setting is not', () => {
  fc.assert(
    fc.property(steps, fc.constantFrom(...faults), someOf(hiddenFaults), (ids, fault, hidden) => {
      const beside = hidden.filter(({ id }) => id !== fault.id);
      expect(problemsOf(planted(ids, hidden.slice(0, 1)))).toEqual([]);
      const distinct = beside.filter(({ id }, index) => beside.findIndex((each) => each.id === id) === index);
      expect(problemsOf(planted(ids, [fault, ...distinct]))).toMatchObject([{ nodeId: fault.id, at: fault.at }]);
    }),
    { seed: 1, numRuns: tries(400) },
  );
});

test('a node that must fail blocks only if every run would end there', async () => {
  const broken = (more = {}) => code('broken', 'return (', more);
  const branch = { id: 'if', kind: 'condition', config: { branches: [{ port: 'yes', code: 'return false' }] } };
  expect(() => loadFlow(fileOf(flowOf([broken()])))).toThrow('syntax error on line 1');
  for (const flow of [
    flowOf([branch, broken()], ['if:yes > broken']),
    flowOf([broken({ onError: 'continueRegularOutput' })]),
  ]) {
    expect(problemsOf(flow)).toMatchObject([{ at: 'config.code', warning: true }]);
    expect((await run(flow)).status).toBe('succeeded');
  }
});

test('Outputs are told of a shared name exactly when it fails a run', async () => {
  const branch = { id: 'if', kind: 'condition', config: { branches: [{ port: 'yes', code: 'return inputs.go' }] } };
  const nodes = [input({ name: 'go', type: 'boolean' }), { ...branch, inputs: { go: '{{in.go}}' } }];
  const places = ['in', 'if:yes', 'if:else'];
  for (const [first, second] of places.flatMap((one) => places.map((other) => [one, other]))) {
    const endings = [output({ result: 1 }, 'a'), output({ result: 2 }, 'b')];
    const flow = flowOf([...nodes, ...endings], ['in > if', `${first} > a`, `${second} > b`]);
    const runs = await Promise.all([true, false].map((go) => run(flow, { inputs: { go } })));
    expect(problemsOf(flow).length > 0).toBe(runs.some(({ status }) => status === 'failed'));
  }
});

test.each([
  ['{{HTTP.body}}', '{{http.body}}'],
  ['{{查询 订单.text}}', "{{$('查询 订单').text}}"],
  ['{{GET a.test.text ?? 0}}', "{{$('GET a.test').text ?? 0}}"],
])('%s is told to be %s', (written, correct) => {
  const named = ['HTTP', '查询 订单', 'GET a.test'].map((name, index) =>
    prompt(['http', 'b', 'c'][index], '', { name }),
  );
  const flowWith = (text: string) => chainOf([...named, prompt('last', text.replace('.body', '.text'))]);
  expect(withNamesResolved(written, loadFlow(fileOf(flowWith(''))).main)).toBe(correct);
  expect(problemsOf(flowWith(written))).toMatchObject([{ message: expect.stringContaining('where its id belongs') }]);
  expect(problemsOf(flowWith(correct))).toEqual([]);
});

const scripts = [
  'return { async f() => { return 1 }, [1, 2]: 3 }',
  'const { a = 1, ...rest } = inputs; let b = a?.x ?? 2n ** 3n; b ||= 1_000; return [await b, `${rest}`];',
  'class A extends Map { static #n = 1; static { A.#n++ } get x() { return #n in this } *[Symbol.iterator]() { yield* [] } }',
  'outer: for await (const x of []) { switch (x) { case 1: continue outer; default: break } } do ; while (0)',
  'with (inputs) { var a = 010, let_ = arguments } if (a) function f() { return new.target } try { f() } catch { }',
  'return /(?<y>\\p{L})[\\w--\\d]/v.test("a") && /(?i:a)(?<n>x)|(?<n>y)/d.test("b") || (async (x) => import("x"))',
  'const inputs = 1; var yield = 2, async = 3, of = 4; <!-- a comment\nreturn { __proto__: null, async *f() {} } // end',
];

test('code is refused before a run only if the sandbox would refuse it', async () => {
  const tokens = scripts.map((script) => script.split(/(\w+|\s+)/).filter(Boolean));
  const edits = fc.tuple(fc.constantFrom(...tokens), fc.nat(), fc.nat(1), fc.constantFrom('', ...tokens.flat()));
  const edited = fc
    .sample(edits, { seed: 1, numRuns: 400 })
    .map(([parts, at, removed, added]) => parts.toSpliced(at % parts.length, removed, added).join(''))
    // So that whatever compiles succeeds.
    .map((script) => `return 1; ${script}`);
  expect(scripts.map(syntaxError)).toEqual(scripts.map(() => undefined));
  const refused = edited.filter(syntaxError);
  expect(refused.length).toBeGreaterThan(100);
  const context = { signal: new AbortController().signal, span: '', report() {} };
  const ran: string[] = [];
  for (const code of refused)
    await runCode({ code, inputs: {}, timeoutMs: 1000 }, context).then(
      () => ran.push(code),
      () => {},
    );
  expect(ran).toEqual([]);
});
