import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFlowFile } from '../../../src/adapters/flow-file/read.ts';
import { readFlowYaml, writeFlowYaml } from '../../../src/adapters/flow-file/yaml/flow.ts';
import { parseYaml } from '../../../src/adapters/flow-file/yaml/parse.ts';
import { editYaml } from '../../../src/adapters/flow-file/yaml/edit.ts';
import { writeYaml } from '../../../src/adapters/flow-file/yaml/write.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import type { Flow } from '../../../src/core/flow/types.ts';
import type { Json } from '../../../src/core/json.ts';

const runs = { seed: 19, numRuns: Number(process.env.TABLOOM_RUNS ?? 300) };
const pieces = [
  ...'\n\n\r\t  :#-"\'\\|>{}[],&*!%ab1.中\0\x85\xa0\u2028\ufeff\ud800'.split(''),
  ': ',
  '- ',
  '\n  ',
  '😀',
  '---',
  '<<',
];
const words = [
  'true',
  'Null',
  '~',
  '1e3',
  '0x1f',
  '007',
  '__proto__',
  '<<<<<<< HEAD',
  '9007199254740993',
  'long '.repeat(14),
];
const text = fc.string({ unit: fc.constantFrom(...pieces, ...words), maxLength: 6 });
const key = fc.oneof(fc.constantFrom('id', 'x', 'y', 'from', 'to', 'name'), text);
const number = fc.oneof(fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }), fc.constant(2 ** 60));
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    text,
    number,
    fc.constantFrom(true, null),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  ),
}));
const data = fc.dictionary(key, value, { maxKeys: 4 }).map((each) => JSON.parse(JSON.stringify(each)) as Json);

test('any data comes back from YAML as it was, in order, written anew or over other data', () => {
  const property = fc.property(data, data, (one, other) => {
    const written = writeYaml(one, 'a comment');
    expect(JSON.stringify(parseYaml(written))).toBe(JSON.stringify(one));
    expect(JSON.stringify(parseYaml(editYaml(written, other) ?? writeYaml(other)))).toBe(JSON.stringify(other));
  });
  fc.assert(property, runs);
});

const templates = readdirSync('public/templates').map((name) =>
  restoreFile(JSON.parse(readFileSync(`public/templates/${name}`, 'utf8'))),
);
const written = templates.map((file) => writeFlowYaml(file, './tabloom.schema.json'));

test('the templates round trip', () => {
  expect(written.map(readFlowYaml)).toEqual(templates);
});

test.each(['Hi', '{{chat.message}}', 'true', 'ends in a space ', '  indented\nless', 'two ends\n\n'])(
  'the prompt or code %j is block text',
  (typed) => {
    const texts = { prompt: typed, systemPrompt: typed, template: typed, code: typed };
    for (const yaml of [writeYaml(texts), editYaml('prompt: ""\n', texts) ?? '']) {
      expect(yaml.match(/^\w+: \|/gm)).toHaveLength(4);
      expect(parseYaml(yaml)).toEqual(texts);
    }
  },
);

const byHand = `# Greets people.
format: tabloom
version: 2
flows:
- id: greet   # short
  nodes:
  - {id: start, kind: input}
  - id: say
    kind: prompt
    config:
      # Keep it warm.
      template: |
        Hello there,
        dear friend.
  edges: [{from: start, to: say}]
`;

test.each(['\n', '\r\n'])('a changed word changes one line of a file written by hand, with line ends %j', (end) => {
  const file = readFlowYaml(byHand);
  file.flows[0].nodes[1]!.config.template = 'Hello there,\nold friend.\n';
  const original = byHand.replaceAll('\n', end);
  expect(writeFlowYaml(file, '', original)).toBe(original.replace('dear', 'old'));
});

test('comments outlast a new node', () => {
  const file = readFlowYaml(byHand);
  file.flows[0].nodes.unshift({ id: 'note', name: 'note', kind: 'note', inputs: {}, config: {}, uses: [] });
  const edited = writeFlowYaml(file, '', byHand);
  expect(edited.match(/# .*/g)).toEqual(['# Greets people.', '# short', '# Keep it warm.']);
  expect(readFlowYaml(edited)).toEqual(file);
});

const styled = `---
format: "tabloom"
version: 2
flows:
-   id: odd
    nodes:
    -   {id: start, kind: input, config: {fields: [{name: who, type: text}]}}

    # Approved.
    -   id: a
        kind: prompt   # aligned
        config: &shared
            template: | # warm
                one
                two
    -   id: b
        kind: prompt
        config: *shared
    -   id: c
        kind: llm
        inputs: {prompt: 'Hi'}  # short
        config:
            systemPrompt: >
                folded
                text
    edges:
    - {from: start, to: a}   # first
    - {from: a, to: b}
# The end.
`;

test.each<[string, (flow: Flow) => unknown, ...[string, string][]]>([
  ['a name', (flow) => (flow.name = 'Odd'), ['id: odd\n', 'id: odd\n    name: Odd\n']],
  [
    'positions',
    ({ nodes }) => nodes.slice(0, 2).map((node) => (node.position = { x: 1, y: 2 })),
    ['kind: input,', 'kind: input, position: { x: 1, y: 2 },'],
    ['# aligned\n', '# aligned\n        position: { x: 1, y: 2 }\n'],
  ],
  ['a removed edge', ({ edges }) => edges.shift(), ['    - {from: start, to: a}   # first\n', '']],
  ['a new edge', ({ edges }) => edges.push({ from: 'b', to: 'c' }), ['# The', '    - { from: b, to: c }\n# The']],
  ['a new id', ({ nodes }) => (nodes[3]!.id = 'd'), ['id: c', 'id: d'], ['llm\n', 'llm\n        name: c\n']],
  ['a word in quotes', ({ nodes }) => (nodes[3]!.inputs.prompt = 'Ho'), ["'Hi'", "'Ho'"]],
  [
    'a second line',
    ({ nodes }) => (nodes[3]!.inputs.prompt = 'Hi\nyou'),
    [" {prompt: 'Hi'}  # short", '  # short\n          prompt: |-\n            Hi\n            you'],
  ],
  [
    'a change under an anchor',
    ({ nodes }) => (nodes[1]!.config.template = 'one\nthree\n'),
    ['two', 'three'],
    [' *shared', '\n          template: |\n            one\n            two'],
  ],
])('%s leaves the rest of a file in another style as it was', (_name, change, ...replaced) => {
  const file = readFlowYaml(styled);
  change(file.flows[0]);
  expect(writeFlowYaml(file, '', styled)).toBe(replaced.reduce((all, [was, now]) => all.replace(was, now), styled));
});

test('any template can be edited into any other in place', () => {
  for (const [index, file] of templates.entries()) {
    const edited = writeFlowYaml(file, '', `# Mine.\n${written.at(index - 1)}`);
    expect([edited.split('\n')[0], readFlowYaml(edited)]).toEqual(['# Mine.', file]);
  }
});

test.each([
  ['kind: prompt', 'kind: [prompt', /not valid YAML, at line (9|10)/],
  ['kind: prompt', 'kind: 7', /^Line 9: flows\[0\].nodes\[1\].kind must be text/],
  ['kind: prompt', 'kind: prompt\n    kind: code', /at line 10: Map keys must be unique/],
  ['kind: prompt', 'kind: !!binary cHJvbXB0', /at line 9/],
  ['kind: prompt', 'kind: *nothing', /at line 9/],
  ['kind: prompt', 'kind: prompt\n    inputs:\n      a: {{start.who}}', /At line 11.*quotes/],
  ['kind: prompt', 'kind: prompt\n    inputs: { a: .inf }', /^Line 10: .* is Infinity/],
  ['kind: prompt', 'kind: prompt\n    inputs: &self { a: *self }', /nested deeper/],
  ['to: say', 'to: shout', /^Line 15: .*no such node/],
  ['id: say', 'id: start', /^Line 8: .*two nodes/],
  ['        dear', '<<<<<<< HEAD\n        dear', /merge conflict at line 14/],
])('with %j as %j, the file is refused with its line', async (was, now, message) => {
  await expect(readFlowFile(new Blob([byHand.replace(was, now)]))).rejects.toThrow(message);
});

test('a carriage return alone ends a line, as YAML has it', () => {
  const text = byHand.replaceAll('\n', '\r');
  const file = readFlowYaml(text);
  expect(file).toEqual(readFlowYaml(byHand));
  file.flows[0].name = 'Renamed';
  expect(writeFlowYaml(file, '', text)).toBe(writeFlowYaml(file, '', byHand));
});

test('a file that left its folder alone says what it lost', async () => {
  const tests = '  tests:\n  - { id: t, name: T, turns: [{ entries: greet.tabloom/t.recording.json }] }\n';
  const { file, notes } = await readFlowFile(new Blob([byHand + tests]));
  expect([file.flows[0].tests, notes[0]?.message]).toEqual([[], expect.stringContaining('greet.tabloom')]);
});
