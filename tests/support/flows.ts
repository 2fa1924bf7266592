/** Builders for flow files in tests. */

export const fileOf = (...flows: object[]) => ({ format: 'tabloom', version: 1, flows });

/** Edges are written `a > b > c`, and `a:yes > b` from a port. */
export function flowOf(nodes: object[], edges: string[] = [], more: object = {}) {
  const links = edges.flatMap((line) => {
    const stops = line.split('>').map((stop) => stop.trim().split(':'));
    return stops.slice(1).map(([to], index) => ({ from: stops[index][0], to, port: stops[index][1] }));
  });
  return { id: 'main', name: 'Main', nodes, edges: links, ...more };
}

/** The nodes joined in order. One with a `tool` block, or that another uses, gets no edges. */
export function chainOf(nodes: any[], more: object = {}) {
  const steps = nodes.filter(({ id, tool }) => !tool && !nodes.some(({ uses }) => uses?.includes(id)));
  return flowOf(nodes, [steps.map(({ id }) => id).join('>')], more);
}

export const input = (...fields: object[]) => ({ id: 'in', kind: 'input', config: { fields } });
export const prompt = (id: string, template = id, more: object = {}) => ({
  id,
  kind: 'prompt',
  config: { template },
  ...more,
});
export const code = (id: string, source: string, more: object = {}) => ({
  id,
  kind: 'code',
  config: { code: source },
  ...more,
});
export const output = (inputs: object, id = 'out') => ({ id, kind: 'output', inputs });

export const agent = (uses: string[], config: object = {}, more: object = {}) => ({
  id: 'agent',
  kind: 'agent',
  uses,
  inputs: { prompt: 'Go' },
  config,
  ...more,
});

/** A tool block whose parameters are given as `{ name: 'number' }`, all required. */
export const tool = (name: string, types?: Record<string, string>, more: object = {}) => ({
  name,
  description: `The tool ${name}.`,
  parameters: types && {
    type: 'object',
    properties: Object.fromEntries(Object.entries(types).map(([key, type]) => [key, { type }])),
    required: Object.keys(types),
  },
  ...more,
});

export const codeTool = (name: string, source: string, types: Record<string, string> = {}, more: object = {}) =>
  code(name, source, { tool: tool(name, types), ...more });

/** A published subflow: a trigger `start` with these fields, the nodes, and an output with these inputs. */
export const subflowOf = (id: string, fields: object[], nodes: object[], inputs: object, more: object = {}) =>
  chainOf(
    [
      { id: 'start', kind: 'subflow-trigger', config: { fields } },
      ...nodes,
      { id: 'end', kind: 'subflow-output', inputs },
    ],
    {
      id,
      name: id,
      published: true,
      ...more,
    },
  );
