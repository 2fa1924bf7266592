/** A sound step of each kind, and faults to plant in them. */
import { withValueAt } from '../../src/core/json-path.ts';
import { agent, chainOf, code, codeTool, input, output, prompt } from './flows.ts';

const rule = { left: '{{in.n}}', op: 'greaterThan', right: 1 };
const branches = [
  { port: 'yes', rules: [rule, rule] },
  { port: 'scripted', code: 'return true' },
  { port: 'last', rules: [rule] },
];
const url = 'https://api.test/';
const pairs = { a: '1', b: '2' };

/** Each with the nodes that it uses. */
export const everyKind: Record<string, any[]> = {
  prompt: [prompt('prompt')],
  code: [code('code', 'return inputs', { inputs: pairs })],
  http: [{ id: 'http', kind: 'http', config: { url, method: 'POST', query: pairs, headers: pairs } }],
  loop: [{ id: 'loop', kind: 'loop', uses: ['body'], inputs: { items: 2 } }, prompt('body')],
  agent: [
    agent(['tool', 'mcp']),
    codeTool('tool', 'return inputs.a', { a: 'number' }),
    { id: 'mcp', kind: 'mcp', config: { url } },
  ],
  if: [{ id: 'if', kind: 'condition', config: { branches } }],
};

export interface Fault {
  id: string;
  /** Where the value goes, and where its problem must lead. */
  put: string;
  value: any;
  at: string;
  /** The accessible name of the control there. */
  box: string;
}

const fault = (id: string, put: string, value: any, box = '', at = put): Fault => ({ id, put, value, at, box });
const second = 'config.branches.0.rules.1';

export const faults: Fault[] = [
  fault('in', 'config.fields.1.default', 'ten', 'Default'),
  fault('code', 'config.code', 'return {', 'JavaScript'),
  fault('tool', 'config.code', 'const a = inputs.a, a = 2', 'JavaScript'),
  fault('tool', 'tool.parameters.properties.b', { type: 'string' }, 'Field name'),
  fault('http', 'config.url', 'api.test/orders', 'URL'),
  fault('http', 'config.url', 'htps://api.test/{{in.n}}', 'URL'),
  fault('http', 'config.headers.b', '值', 'Value of b'),
  fault('http', 'config.headers.X Y', '1', 'Name', 'config.headers.X Y.#name'),
  fault('http', 'config.body', '{"a": }', 'Body'),
  fault('mcp', 'config.url', 'localhost:3000/mcp', 'Server URL'),
  fault('mcp', 'config.url', 'npx -y some-server', 'Server URL'),
  fault('mcp', 'config.headers.a:', '1', 'Name', 'config.headers.a:.#name'),
  fault('loop', 'inputs.items', 'a, b, c', 'Items'),
  fault('loop', 'inputs.items', '{{in.n}}, {{in.n}}', 'Items'),
  fault('if', 'config.branches.1.code', 'if (', 'Code of scripted'),
  fault('if', 'config.branches.2.port', 'error', 'Branch name'),
  fault('if', `${second}.right`, '', 'Compare with'),
  fault('if', `${second}.right`, 'ten', 'Compare with'),
  fault('if', second, { ...rule, op: 'matches', right: '(abc' }, 'Compare with', `${second}.right`),
  fault('twin', 'inputs.result', 2, 'Name', 'inputs.result.#name'),
  ...['{{gone}}', '{{in.nope}}', '{{llm.data.nope}}', '{{llm.response.text}}', '{{a b}}'].flatMap((broken) => [
    fault('prompt', 'config.template', broken, 'Template'),
    fault('code', 'inputs.b', broken, 'Value of b'),
    fault('http', 'config.query.b', broken, 'Value of b'),
    fault('agent', 'config.systemPrompt', broken, 'System prompt'),
    fault('tool', 'tool.description', broken, 'Tool description'),
    fault('if', `${second}.left`, broken, 'Value to test'),
  ]),
];

export const hiddenFaults: Fault[] = ['{{gone}}', '{{a b}}', '{{out.result}}'].flatMap((broken) => [
  fault('if', second, { ...rule, op: 'isNotEmpty', right: broken }),
  fault('if', 'config.branches.1.rules', [{ left: broken, op: 'matches', right: '(' }]),
  fault('if', 'config.branches.0.unusedCode', broken),
  fault('prompt', 'tool', { name: '', description: broken }),
  fault('mcp', 'tool', { name: '', description: broken }),
  fault('http', 'tool', { name: 'x', description: broken }),
  fault('llm', 'config.historyTokens', -1),
]);

/** A flow of these steps, and of any others that the faults need. */
export function planted(ids: string[], planting: Fault[]) {
  const needed = Object.keys(everyKind).filter((key) =>
    everyKind[key].some((node) => planting.some(({ id }) => id === node.id)),
  );
  const start = input({ name: 'city' }, { name: 'n', type: 'number' });
  const llm = { id: 'llm', kind: 'llm', inputs: { prompt: 'Go' }, config: { outputSchema: [{ name: 'kind' }] } };
  const middle = [...new Set([...ids, ...needed])].flatMap((id) => everyKind[id]);
  const flow = chainOf([start, llm, ...middle, output({ result: 1 })]);
  const nodes = [...flow.nodes, output({}, 'twin')].map((node: any) =>
    planting
      .filter(({ id }) => id === node.id)
      .reduce((faulty, { put, value }) => {
        const path = put.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key));
        return withValueAt(faulty, path, value);
      }, node),
  );
  const edges = flow.edges.map((edge) => (edge.from === 'if' ? { ...edge, port: 'yes' } : edge));
  return { ...flow, nodes, edges: [...edges, { from: 'in', to: 'twin' }] };
}
