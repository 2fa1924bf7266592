import { expect, test } from 'vitest';
import { restoreFlow } from '../../../src/core/flow/restore.ts';
import { accessOf } from '../../../src/features/trust/access.ts';
import { flowOf } from '../../support/flows.ts';

const access = (...nodes: object[]) => accessOf([restoreFlow(flowOf(nodes))], 'https://page.example/app/');
const calling = (url: string) => access({ id: 'call', kind: 'http', config: { url } });

test.each([
  ['https://api.example/v1/{{inputs.id}}', 'https://api.example'],
  ['https://api.example?q={{inputs.q}}', 'https://api.example'],
  ['samples/{{inputs.id}}.json', 'https://page.example'],
  ['//other.example/x', 'https://other.example'],
  [' ht\ttps://other.example', 'https://other.example'],
  ['https://other.example\\@api.example/', 'https://other.example'],
  ['https://аpi.example/', 'https://xn--pi-6kc.example'],
])('%j goes to %s', (url, origin) => {
  expect(calling(url)).toMatchObject({ origins: new Set([origin]), openEnded: new Set() });
});

test.each([
  '{{inputs.url}}',
  "$('call').url",
  'https://{{inputs.host}}/x',
  'https://api.example{{inputs.rest}}',
  'https://api.example:{{inputs.port}}/',
  'ht{{inputs.x}}ps://other.example',
  '/{{inputs.x}}',
  'https://[{{inputs.x}}]/',
  'https://[::{{inputs.x}}]/',
])('the host of %j is chosen at run time', (url) => {
  expect(calling(url)).toMatchObject({ origins: new Set(), openEnded: new Set(['call']) });
});

test('connections, credentials and knowledge count even on nodes that nothing calls', () => {
  expect(
    access(
      { id: 'in', kind: 'input' },
      { id: 'a', kind: 'agent' },
      { id: 'b', kind: 'llm', config: { connection: 'Work' } },
      { id: 'c', kind: 'mcp', config: { credential: { name: 'crm' } } },
      { id: 'd', kind: 'knowledge', config: { knowledgeBaseId: 'hr' } },
    ),
  ).toMatchObject({ connections: new Set(['', 'Work']), credentials: new Set(['crm']), bases: new Set(['hr']) });
});
