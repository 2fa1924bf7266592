import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ChatAccumulator } from '../../../src/adapters/models/accumulator.ts';
import { chunksOf } from '../../support/model-server.ts';
import { delta, shown } from './asking.ts';

function fold(chunks, history = []) {
  const reports = [];
  const accumulator = new ChatAccumulator((progress) => reports.push(progress));
  for (const chunk of chunks) accumulator.add([chunk]);
  return { ...accumulator.reply({ model: 'm', history, origin: 'here' }), reports };
}

const part = (index, id, name, text) => delta({ tool_calls: [{ index, id, function: { name, arguments: text } }] });
const _ = undefined;
const one = ['a f {"x":1}'];
const two = [...one, 'b g {}'];

describe('tool calls', () => {
  test.each([
    ['no index', [part(_, 'a', 'f', '{"x"'), part(_, _, _, ':1}'), part(_, 'b', 'g', '{}')], two],
    ['no index, interleaved', [part(_, 'a', 'f', '{"x"'), part(_, 'b', 'g', '{}'), part(_, 'a', _, ':1}')], two],
    ['always index 0', [part(0, 'a', 'f', '{"x":1}'), part(0, 'b', 'g', '{'), part(0, _, _, '}')], two],
    ['indexes from 1, interleaved', [part(1, 'a', 'f', '{"x"'), part(2, 'b', 'g', '{}'), part(1, _, _, ':1}')], two],
    ['a fresh id on each fragment', [part(0, 'a', 'f', ''), part(0, 'y', _, '{"x"'), part(0, 'z', _, ':1}')], one],
    ['empty ids on continuations', [part(0, 'a', 'f', '{"x"'), part(0, '', '', ':1}'), part(1, '', '', '')], one],
    [
      'neither id nor index',
      [part(_, '', 'f', '{"x":1}'), part(_, '', 'f', '{"x":2}'), part(_, '', 'g', '{}')],
      ['call00001 f {"x":1}', 'call00002 f {"x":2}', 'call00003 g {}'],
    ],
    ['one id for two calls', [part(0, 'a', 'f', '{"x":1}'), part(1, 'a', 'g', '{}')], [...one, 'call00001 g {}']],
    ['a repeated name', [part(0, 'a', 'f', '{"x"'), part(0, 'a', 'f', ':1}')], one],
    ['a late name', [part(0, 'a', _, '{"x"'), part(0, _, 'f', ':1}')], one],
    ['a split name', [part(0, 'a', 'get_', ''), part(0, _, 'time', '{}')], ['a get_time {}']],
    [
      'empty, null and absent arguments',
      [part(0, 'a', 'f', ''), part(1, 'b', 'f', null), part(2, 'c', 'f', _)],
      ['a f {}', 'b f {}', 'c f {}'],
    ],
    ['arguments as an object', [part(0, 'a', 'f', { x: 1 })], one],
    [
      'arguments sent again whole',
      [part(0, 'a', 'f', '{"x"'), part(0, _, _, ':1}'), part(0, 'a', 'f', '{"x":1}')],
      one,
    ],
    ['cumulative arguments', [part(0, 'a', 'f', '{"'), part(0, _, _, '{"x"'), part(0, _, _, '{"x":1}')], one],
    [
      'a nested object that looks like a repeat',
      [part(0, 'a', 'f', '{"x":'), part(0, _, _, '{"x":1}'), part(0, _, _, '}')],
      ['a f {"x":{"x":1}}'],
    ],
    [
      'malformed arguments, never repaired',
      [part(0, 'a', 'f', '{"x":1}'), part(0, _, _, '{"y":2}')],
      ['a f {"x":1}{"y":2}'],
    ],
  ])('%s', (_quirk, chunks, calls) => {
    const { message } = fold([...chunks, delta({}, 'stop')]);
    expect(message.calls.map((call) => `${call.id} ${call.name} ${call.arguments}`)).toEqual(calls);
  });

  test('an id from an earlier turn is renamed', () => {
    const earlier = fold([part(0, 'a', 'f', ''), part(1, '', 'f', '')]).message;
    expect(fold([part(0, 'a', 'f', '')], [earlier]).message.calls[0].id).toBe('call00002');
  });

  test.each([
    ['length', '', delta({}, 'length')],
    ['length', '{"x"', delta({}, 'length')],
    ['a native reason', '{"x"', { choices: [{ finish_reason: 'tool_calls', native_finish_reason: 'MAX_TOKENS' }] }],
  ])('%s cuts the unfinished call %j and no other', (_reason, text, end) => {
    const { message, finish } = fold([part(0, 'a', 'f', '{}'), part(1, 'b', 'g', text), end, delta({})]);
    expect([finish, ...message.calls.map((call) => call.cut)]).toEqual(['length', undefined, true]);
  });

  test('a cut call is not mistaken for one that was sent again', () => {
    const { message } = fold([part(0, 'a', 'f', '{"x":'), part(0, _, _, '{"x":1}'), delta({}, 'length')]);
    expect(message.calls[0].cut).toBe(true);
  });
});

describe('text and reasoning', () => {
  test.each([
    ['<think>Hm.</think>\n\nYes', 'Hm.', 'Yes'],
    ['\n<think>a < b</think>Yes', 'a < b', 'Yes'],
    ['Hm.\n</think>\n\nYes', 'Hm.\n', 'Yes'],
    ['<think>Never ends</thi', 'Never ends</thi', ''],
    ['Use <think>x</think> tags', '', 'Use <think>x</think> tags'],
    ['Close it with `</think>`.', '', 'Close it with `</think>`.'],
    ['{"tag":"a</think>"}', '', '{"tag":"a</think>"}'],
    ['<thi', '', '<thi'],
  ])('%j, split anywhere', (text, reasoning, content) => {
    for (let frame = 1; frame <= text.length; frame++) {
      const { message, reports } = fold(chunksOf({ text, frame }));
      expect([message.reasoning ?? '', message.content]).toEqual([reasoning, content]);
      expect([shown(reports, 'reasoning'), shown(reports)]).toEqual([reasoning, content]);
    }
  });

  test('reasoning is read from any field, and once', () => {
    const { message } = fold([
      delta({ reasoning_content: 'a', reasoning: 'a' }),
      delta({ reasoning: 'b', reasoning_details: [{ type: 'reasoning.text', text: 'b' }] }),
      delta({
        content: [
          { type: 'thinking', thinking: [{ type: 'text', text: 'c' }] },
          { type: 'text', text: 'Yes' },
        ],
      }),
    ]);
    expect(message).toMatchObject({ reasoning: 'abc', content: 'Yes' });
  });

  test('chunks that arrive together make one report', () => {
    const reports = [];
    new ChatAccumulator((progress) => reports.push(progress)).add(chunksOf({ text: 'Hello there', frame: 1 }));
    expect(reports).toEqual([{ type: 'text', text: 'Hello there' }]);
  });
});

test('hollow chunks and early finish reasons lose nothing, and the last usage counts', () => {
  const usage = (completion_tokens) => ({ usage: { prompt_tokens: 3, completion_tokens } });
  const reply = fold([
    null,
    { choices: [] },
    { choices: [{}] },
    { ...delta({ content: 'a' }, 'stop'), ...usage(1) },
    { ...delta({ content: 'b' }, 'stop'), ...usage(2) },
    { usage: null },
  ]);
  expect(reply).toMatchObject({
    message: { content: 'ab' },
    usage: { prompt_tokens: 3, completion_tokens: 2, total_tokens: 5 },
  });
});

describe('fuzz', () => {
  test('interleaved calls in frames of any size are rebuilt exactly', () => {
    const call = fc.record({
      name: fc.stringMatching(/^[a-z]{1,8}$/),
      arguments: fc
        .dictionary(fc.string({ unit: 'grapheme' }), fc.jsonValue({ maxDepth: 3 }))
        .map((value) => JSON.stringify(value)),
    });
    const rebuilt = (calls, frame) => {
      expect(fold(chunksOf({ calls, frame })).message.calls).toMatchObject(calls);
    };
    fc.assert(fc.property(fc.array(call, { minLength: 1, maxLength: 4 }), fc.integer({ min: 1, max: 9 }), rebuilt), {
      seed: 9,
      numRuns: 200,
    });
  });

  test('any chunks give a well-formed reply that matches its reports, and touch no prototype', () => {
    const junk = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom(
        '__proto__',
        '<think>',
        '</think>',
        '{',
        '{}',
        'a',
        0,
        1,
        2 ** 32,
        JSON.parse('{"__proto__":{"bad":1}}'),
      ),
    );
    const shape = (fields) => fc.oneof({ arbitrary: fc.record(fields, { requiredKeys: [] }), weight: 5 }, junk);
    const list = (item) => fc.oneof({ arbitrary: fc.array(item, { maxLength: 3 }), weight: 5 }, junk);
    const fragment = shape({
      index: junk,
      id: junk,
      extra_content: junk,
      function: shape({ name: junk, arguments: junk }),
    });
    const details = list(shape({ type: junk, text: junk }));
    const change = shape({ content: junk, reasoning: junk, reasoning_details: details, tool_calls: list(fragment) });
    const chunk = shape({ usage: junk, model: junk, choices: list(shape({ delta: change, finish_reason: junk })) });
    fc.assert(
      fc.property(fc.array(chunk, { maxLength: 30, size: 'max' }), (chunks) => {
        const { message, reports } = fold(chunks);
        const calls = message.calls ?? [];
        expect(shown(reports)).toBe(message.content);
        expect(new Set(calls.map(({ id }) => id).filter(Boolean)).size).toBe(calls.length);
        expect(calls.every((call) => typeof call.name === 'string' && typeof call.arguments === 'string')).toBe(true);
        expect(Object.keys(Object.prototype)).toEqual([]);
      }),
      { seed: 9, numRuns: 400 },
    );
  });
});
