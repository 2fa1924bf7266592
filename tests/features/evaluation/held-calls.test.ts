import { expect, test } from 'vitest';
import { Program } from '../../../src/core/flow/program.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { heldCalls } from '../../../src/features/evaluation/held-calls.ts';
import { kinds } from '../../../src/nodes/kinds.ts';
import { agent, chainOf, fileOf } from '../../support/flows.ts';

test('a stub names an HTTP tool as the model does, and an MCP server by its node', () => {
  const url = 'https://api.test';
  const nodes = [
    agent(['http', 'mcp2']),
    { id: 'http', kind: 'http', config: { method: 'POST', url }, tool: { name: 'refund', description: 'Refunds.' } },
    { id: 'mcp2', kind: 'mcp', config: { url }, tool: { name: 'mcp_2', description: '' } },
  ];
  expect(heldCalls(new Program(restoreFile(fileOf(chainOf(nodes))), kinds))).toMatchObject([
    { name: 'refund', hasStatus: true },
    { name: 'mcp2', hasStatus: false },
  ]);
});
