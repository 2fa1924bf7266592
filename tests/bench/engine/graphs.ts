/** One graph, written for each contender. Every node gives its first source's text plus a dot, perhaps after a delay. */
import { coreRunGraph } from '@ironclad/rivet-core';
import { Annotation, END, START, StateGraph } from '@langchain/langgraph';
import { loadFlow, runFlow } from '../../../dist/node/index.js';

/** In an order that is already sorted. The last node's text is the result. */
export type Graph = { id: string; sources: string[]; delayMs?: number }[];

export const chain = (size: number): Graph =>
  Array.from({ length: size }, (_, i) => ({ id: `n${i}`, sources: i > 0 ? [`n${i - 1}`] : [] }));

export function fan(size: number): Graph {
  const middle = Array.from({ length: size - 2 }, (_, i) => ({ id: `n${i}`, sources: ['first'] }));
  return [{ id: 'first', sources: [] }, ...middle, { id: 'last', sources: middle.map(({ id }) => id) }];
}

export function branches(delays: number[][]): Graph {
  const steps = delays.flatMap((branch, b) =>
    branch.map((delayMs, i) => ({ id: `b${b}s${i}`, sources: [i > 0 ? `b${b}s${i - 1}` : 'first'], delayMs })),
  );
  return [
    { id: 'first', sources: [] },
    ...steps,
    { id: 'last', sources: delays.map((branch, b) => `b${b}s${branch.length - 1}`) },
  ];
}

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const edgesOf = (graph: Graph) => graph.flatMap(({ id, sources }) => sources.map((from) => ({ from, to: id })));

export function tabloomFile(graph: Graph) {
  const nodes = graph.map(({ id, sources: [source], delayMs }) => {
    const text = source ? `{{${source}.text}}.` : '.';
    if (!delayMs) return { id, kind: 'prompt', config: { template: text } };
    return {
      id,
      kind: 'code',
      inputs: { text },
      config: { code: `await new Promise((done) => setTimeout(done, ${delayMs})); return inputs` },
    };
  });
  return { format: 'tabloom', version: 2, flows: [{ id: 'bench', nodes, edges: edgesOf(graph) }] };
}

export async function runTabloom(flow, graph: Graph) {
  let ran = 0;
  const { nodes } = await runFlow(flow, {
    onEvent: ({ type, parent }) => (ran += Number(type === 'end' && parent !== null)),
  });
  return { ran, text: nodes[graph.at(-1)!.id].output.text };
}

/** Like the peers, it runs a graph that was built beforehand. */
export function tabloom(graph: Graph) {
  const flow = loadFlow(tabloomFile(graph));
  return () => runTabloom(flow, graph);
}

export function rivet(graph: Graph) {
  const node = (id, type, data) => ({ id, type, title: id, data, visualData: { x: 0, y: 0 } });
  const link = (outputNodeId, outputId, inputNodeId, inputId) => ({ outputNodeId, outputId, inputNodeId, inputId });
  const nodes: object[] = [node('result', 'graphOutput', { id: 'text', dataType: 'string' })];
  const connections = [link(graph.at(-1)!.id, 'output', 'result', 'value')];
  for (const { id, sources, delayMs } of graph) {
    // Rivet orders nodes by their data, so a join must name every source.
    const text = `${sources.map((_, i) => `{{in${i}}}`).join('\n')}.`;
    nodes.push(node(id, 'text', { text }));
    if (delayMs) {
      nodes.push(node(`${id}-wait`, 'delay', { delay: delayMs }));
      connections.push(link(sources[0], 'output', `${id}-wait`, 'input1'), link(`${id}-wait`, 'output1', id, 'in0'));
    } else connections.push(...sources.map((source, i) => link(source, 'output', id, `in${i}`)));
  }
  const project: any = {
    metadata: { id: 'p', title: '', description: '' },
    graphs: { g: { metadata: { id: 'g', name: 'g' }, nodes, connections } },
  };
  return async () => {
    let ran = 0;
    const outputs = await coreRunGraph(project, {
      graph: 'g',
      onNodeFinish: ({ node: { type } }) => {
        if (type === 'text') ran++;
      },
    });
    return { ran, text: (outputs.text.value as string).replace(/\n.*/s, '.') };
  };
}

export function langGraph(graph: Graph) {
  const texts = Annotation<Record<string, string>>({
    reducer: (all, more) => Object.assign(all, more),
    default: () => ({}),
  });
  const builder: any = new StateGraph(Annotation.Root({ texts }));
  for (const { id, sources, delayMs } of graph) {
    builder.addNode(id, async (state) => {
      if (delayMs) await sleep(delayMs);
      return { texts: { [id]: `${state.texts[sources[0]] ?? ''}.` } };
    });
    builder.addEdge(sources.length > 1 ? sources : (sources[0] ?? START), id);
  }
  const compiled = builder.addEdge(graph.at(-1)!.id, END).compile();
  return async () => {
    const result = await compiled.invoke({}, { recursionLimit: graph.length + 1 });
    return { ran: Object.keys(result.texts).length, text: result.texts[graph.at(-1)!.id] };
  };
}

export function bareQueue(graph: Graph) {
  const next = new Map(graph.map(({ id }) => [id, [] as Graph]));
  for (const node of graph) for (const source of node.sources) next.get(source)!.push(node);
  return () => {
    const waiting = new Map(graph.map(({ id, sources }) => [id, sources.length]));
    const texts = new Map<string, string>();
    const ready = [graph[0]];
    for (const { id, sources } of ready) {
      texts.set(id, `${texts.get(sources[0]) ?? ''}.`);
      for (const node of next.get(id)!)
        if (waiting.set(node.id, waiting.get(node.id)! - 1).get(node.id) === 0) ready.push(node);
    }
    return { ran: texts.size, text: texts.get(graph.at(-1)!.id) };
  };
}
