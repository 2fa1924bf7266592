import { expect, test } from 'vitest';
import { restoreFlow } from '../../../src/core/flow/restore.ts';
import { callersOf, contractChanges } from '../../../src/features/library/publishing/callers.ts';
import { changesBetween } from '../../../src/features/library/publishing/changes.ts';
import { sameBehaviour } from '../../../src/workspace/library/records.ts';
import { chainOf, code, flowOf, input, prompt, subflowOf } from '../../support/flows.ts';

test('changes name each node, setting and edge, and pass over layout', () => {
  const before = restoreFlow(chainOf([prompt('a'), code('b', 'return 1'), prompt('c')]));
  const after = restoreFlow(
    chainOf([prompt('a', 'a', { position: { x: 1, y: 1 } }), code('b', 'return 2'), prompt('d')]),
  );
  expect(changesBetween(before, after)).toEqual([
    { type: 'changed', subject: 'b', settings: [{ path: 'config.code', before: 'return 1', after: 'return 2' }] },
    { type: 'added', subject: 'd', settings: [] },
    { type: 'removed', subject: 'c', settings: [] },
    { type: 'added', subject: 'b → d', settings: [] },
    { type: 'removed', subject: 'b → c', settings: [] },
  ]);
});

test('order counts as a change, since it decides how outputs merge', () => {
  const [before, after] = [
    [prompt('a'), prompt('b')],
    [prompt('b'), prompt('a')],
  ].map((nodes) => restoreFlow(flowOf(nodes)));
  expect(sameBehaviour(before, after)).toBe(false);
  expect(changesBetween(before, after)).toHaveLength(1);
});

test('callers are warned of changed fields, outputs and trigger, and of nothing else', () => {
  const field = { name: 'n', type: 'number' };
  const changes = (flow: object) =>
    contractChanges(restoreFlow(subflowOf('s', [field], [], { a: 1 })), restoreFlow(flow));
  expect(changes(subflowOf('s', [{ ...field, description: 'New', required: false }], [prompt('p')], { a: 2 }))).toEqual(
    [],
  );
  expect(changes(subflowOf('s', [{ ...field, type: 'text' }], [], { b: 1 }))).toEqual([
    'Fields change: n.',
    'Outputs change: a, b.',
  ]);
  expect(changes(chainOf([input(field)]))).toContain('Its trigger changes.');
});

test('"used by" counts drafts, latest versions and pinned older ones, but not the trash', () => {
  const record = (id: string, more: object) => ({
    id,
    name: id,
    updatedAt: 0,
    stamp: '',
    calls: [],
    versions: [],
    ...more,
  });
  const calls = [{ id: 'target' }];
  const history = [1, 2, 3].map((version) => ({ version, at: 0, calls }));
  const records = [
    record('middle', { published: true, versions: history }),
    record('pinner', {
      calls: [
        { id: 'middle', version: 1 },
        { id: 'target', version: 1 },
      ],
    }),
    record('trashed', { calls, trashedAt: 1 }),
  ];
  expect(callersOf('target', records).map(({ id, from }) => [id, from])).toEqual([
    ['middle', [1, 3]],
    ['pinner', [undefined]],
  ]);
  expect(callersOf('target', records, true).map(({ id }) => id)).toEqual(['middle']);
});
