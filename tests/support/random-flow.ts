import { flowOf, input, subflowOf, tool } from './flows.ts';

/** A whole number below `count`. */
export type Pick = (count: number) => number;

/** A step that others may follow, and the references that they can read there. */
interface Tail {
  from: string;
  values: string[];
}

const text = { type: 'string' };
const objectOf = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });

/** The published flow that random flows call. */
export const shout = subflowOf('shout', [{ name: 'words', type: 'text' }], [], { loud: '{{start.words}}!' });

/** A flow without problems. It takes the text `topic`, the number `size` and the optional text `note`. */
export function randomFlow(pick: Pick) {
  const fields = [{ name: 'topic' }, { name: 'size', type: 'number' }, { name: 'note' }];
  const nodes: any[] = [input(...fields)];
  const edges: string[] = [];
  const oneOf = <T>(list: T[]): T => list[pick(list.length)];
  const read = (values: string[]) => `{{${oneOf(values)}}}`;

  function add(kind: string, parts: object): string {
    const id = `n${nodes.length}`;
    nodes.push({ id, kind, name: `Node ${id}`, ...parts });
    return id;
  }
  const named = (id: string) => (pick(2) ? id : `$('Node ${id}')`);

  /** Each adds a node that reads some of `values`, and gives its id and the paths of its outputs. */
  const makers: ((values: string[]) => [id: string, paths: string[]])[] = [
    (values) => [add('prompt', { config: { template: `${read(values)} and ${read(values)}` } }), ['.text']],
    (values) => {
      const code = 'const { right } = inputs; return { sum: inputs.left + "+" + right, kind: typeof inputs["left"] }';
      return [
        add('code', { inputs: { left: read(values), right: read(values) }, config: { code } }),
        ['.sum', '.kind'],
      ];
    },
    (values) => {
      const config = { method: 'POST', url: 'https://shop.test/orders', body: { what: '{{inputs.what}}' } };
      return [add('http', { inputs: { what: read(values) }, config }), ['.status']];
    },
    (values) => [
      add('subflow', { inputs: { words: `say ${read(values)}` }, config: { subflowId: 'shout' } }),
      ['.loud'],
    ],
    (values) => {
      const parts = { inputs: { why: read(values) }, config: { code: 'throw new Error("No: " + inputs.why)' } };
      return [add('code', { ...parts, onError: 'continueRegularOutput' }), ['.error.message']];
    },
    (values) => {
      const rows = { type: 'array', items: objectOf({ label: text }) };
      const config = { outputSchema: objectOf({ title: text, place: objectOf({ city: text }), rows }) };
      const id = add('llm', { inputs: { prompt: `Sort ${read(values)}` }, config });
      return [id, ['.data.title', '.data.place.city', '.data.rows[1].label']];
    },
    (values) => {
      const parameters = objectOf({ query: text, filter: objectOf({ colour: text }) });
      const block = () => ({ ...tool(`tool${nodes.length}`), parameters });
      const code = 'return [inputs.query, inputs.filter.colour, inputs.fixed].join()';
      const template = `{{inputs.query}} {{inputs.filter.colour}} {{caller.hint}} ${read(values)}`;
      const uses = [
        add('code', { tool: block(), inputs: { fixed: read(values) }, config: { code } }),
        add('prompt', { tool: block(), config: { template } }),
      ];
      // Code that is upstream may be a tool as well, or a tool of two agents.
      const upstream = nodes.filter(({ id }) =>
        values.some((value) => value.includes(id + '.') || value.includes(id + "'")),
      );
      const shared = upstream.find((node) => node.inputs?.left || node.kind === 'agent');
      if (shared?.kind === 'code') shared.tool = tool(`step_${shared.id}`, { left: 'string', right: 'string' });
      if (shared)
        uses.splice(
          pick(3),
          0,
          shared.uses?.find((id: string) => nodes[Number(id.slice(1))].inputs?.fixed) ?? shared.id,
        );
      return [add('agent', { uses, inputs: { prompt: `Do ${read(values)}`, hint: read(values) } }), ['.response']];
    },
    (values) => {
      const rows = values.find((value) => value.endsWith('.rows[1].label'))?.replace('[1].label', '');
      const prompt = `Judge ${rows ? '{{inputs.item.label}}' : '{{inputs.item}}'} ${read(values)}`;
      const body = add('llm', { inputs: { prompt }, config: { outputSchema: objectOf({ verdict: text }) } });
      const items = rows ? `{{${rows}}}` : [read(values), 'last'];
      return [add('loop', { uses: [body], inputs: { items } }), ['.results[0].data.verdict']];
    },
  ];

  function step({ from, values }: Tail) {
    const [id, paths] = oneOf(makers)(values);
    edges.push(`${from} > ${id}`);
    return { from: id, paths, values: [...values, ...paths.map((path) => named(id) + path)] };
  }

  /** Two arms, of which one or both run, and an aggregator behind them. */
  function fork({ from, values }: Tail): Tail {
    const rules = [{ left: '{{in.size}}', op: 'greaterThan', right: 5 }];
    const condition = pick(2) ? add('condition', { config: { branches: [{ port: 'large', rules }] } }) : undefined;
    if (condition) edges.push(`${from} > ${condition}`);
    const arms = ['large', 'else'].map((port) => step({ from: condition ? `${condition}:${port}` : from, values }));
    const mode = oneOf(['first', 'list', 'object']);
    const id = add('aggregator', { config: { mode } });
    for (const arm of arms) edges.push(`${arm.from} > ${id}`);
    const merged = arms.flatMap((arm, index) => {
      const place = { first: '', list: `[${condition ? 0 : index}]`, object: `.${arm.from}` }[mode];
      const other = arms[1 - index];
      // A path that both arms may fill, as code may any, cannot follow a rename in only one of them.
      const isShared =
        condition &&
        mode !== 'object' &&
        (other.paths[0] === arm.paths[0] || nodes[Number(other.from.slice(1))].kind === 'code');
      return isShared ? [] : arm.paths.map((path) => `${named(id)}.result${place}${path} ?? "none"`);
    });
    return { from: id, values: [...values, ...merged] };
  }

  const tails: Tail[] = [{ from: 'in', values: ['in.topic', 'in.size', 'in.note'] }];
  for (let count = 2 + pick(3); count > 0; count--)
    tails.push((pick(3) ? step : fork)(tails.at(pick(2) ? -1 : pick(tails.length))!));
  const all = [...new Set(tails.flatMap(({ values }) => values))];
  const end = add('output', {
    inputs: Object.fromEntries(all.map((value, index) => [`value${index}`, `{{${value}}}`])),
  });
  for (const { from } of tails) edges.push(`${from} > ${end}`);
  for (const { from, values } of [oneOf(tails), oneOf(tails)])
    edges.push(`${from} > ${add('answer', { inputs: { text: `${nodes.length}: ${read(values)}` } })}`);
  return flowOf(nodes, edges);
}
