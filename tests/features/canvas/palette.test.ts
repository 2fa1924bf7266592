import 'fake-indexeddb/auto';
import { expect, test, vi } from 'vitest';
import { offeredPorts } from '../../../src/core/flow/edits/ports.ts';
import { restoreFlow } from '../../../src/core/flow/restore.ts';
import { connect } from '../../../src/features/canvas/edits/actions.ts';
import { entries, kindItem } from '../../../src/features/canvas/palette/catalogue.ts';
import { addAsTool, addEntry, dropEntry } from '../../../src/features/canvas/palette/palette-drop.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { searchItems } from '../../../src/ui/search.ts';
import { openNode } from '../../../src/workspace/analysis.ts';
import { currentFlow, openDocument } from '../../../src/workspace/document.ts';
import { showNoticesWith } from '../../../src/workspace/notices.ts';
import { select } from '../../../src/workspace/view.ts';
import { chainOf, flowOf, output, prompt } from '../../support/flows.ts';

const notice = vi.fn(() => () => {});
showNoticesWith(notice);

const search = (query: string) => searchItems(entries.map(kindItem), query);

function open(flow: object) {
  openDocument(restoreFlow(flow));
  select([]);
}

test('the palette lists each kind once, with a description', () => {
  const listed = search('');
  expect(listed.map(({ id }) => id).sort()).toEqual([...kinds.keys()].sort());
  expect(listed.filter(({ description }) => !description)).toEqual([]);
});

test.each([
  ['loop', ['for each', '循环']],
  ['repeat', ['while', 'until', 'repeat', 'poll', '直到', '重复', '轮询']],
  ['condition', ['if', 'IF', 'if/else', 'switch', '如果', '判断']],
  ['code', ['python', 'delay', 'sleep', '延迟']],
  ['ask', ['wait', 'approval', '审批']],
  ['agent', ['memory', '记忆']],
  ['input', ['variable', '变量']],
  ['http', ['webhook', '回调', '网络钩子', 'http tool']],
])('%s is the first match for %j', (kind, queries) => {
  expect(queries.map((query) => search(query)[0]?.id)).toEqual(queries.map(() => kind));
});

test('a search for a job that a kind only partly does says which part', () => {
  expect(search('webhook')).toMatchObject([{ description: 'Calls a webhook. A flow cannot receive one' }]);
  expect(search('http')[0].description).toBe('Calls a web API');
});

test('one entry makes a step or a tool, by how it is added', () => {
  open(flowOf([]));
  addEntry('think');
  addAsTool('http');
  dropEntry('code', { x: 0, y: 0 }, { id: 'agent' });
  dropEntry('knowledge', { x: 0, y: 900 }, {});
  expect(openNode('agent').uses.map(({ node }) => node.kind)).toEqual(['think', 'http', 'code']);
  expect(openNode('knowledge').callers).toEqual([]);
});

test('an ending has no outgoing port, unless a stored edge leaves it', () => {
  const nodes = [output({ text: 'Done' }), prompt('next', 'More')];
  open(flowOf(nodes));
  const ending = nodes[0].id;
  expect(offeredPorts(openNode(ending))).toEqual([]);
  connect(ending, 'next', undefined);
  expect(JSON.stringify(notice.mock.lastCall)).toContain('ends the flow');
  expect(currentFlow().edges).toEqual([]);
  open(chainOf(nodes));
  expect(offeredPorts(openNode(ending))).toEqual([undefined]);
});
