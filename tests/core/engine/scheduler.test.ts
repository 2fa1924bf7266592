import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chainOf, code, flowOf, input, output, prompt } from '../../support/flows.ts';
import { tries } from '../../support/release.ts';
import { run } from '../../support/run.ts';

const graphs = fc
  .array(
    fc.record({
      sources: fc.uniqueArray(fc.tuple(fc.nat(), fc.nat(2)), { maxLength: 3, selector: ([source]) => source }),
      kind: fc.constantFrom('code', 'code', 'condition', 'prompt'),
      join: fc.constantFrom('any', 'all'),
      onError: fc.constantFrom('stopWorkflow', 'continueRegularOutput', 'continueErrorOutput', 'continueErrorOutput'),
      fails: fc.nat(4).map((draw) => draw === 0),
      holds: fc.boolean(),
      ticks: fc.nat(4),
    }),
    { minLength: 1, maxLength: 14, size: 'max' },
  )
  .map((specs) => {
    const nodes = specs.map((spec, index) => ({ ...spec, id: `n${index}` }));
    const edges = nodes.slice(1).flatMap(({ id, sources }, earlier) =>
      sources.map(([draw, choice]) => {
        const from = nodes[draw % (earlier + 1)];
        const ports = from.kind === 'condition' ? ['yes', 'else', 'error'] : [undefined, undefined, 'error'];
        return { from: from.id, to: id, port: ports[choice] };
      }),
    );
    return { nodes, edges };
  });

/** The rules as plainly as they can be put: one node after another, in an order that is already sorted. */
function referenceModel({ nodes, edges }) {
  const statuses = {};
  const ports = {};
  for (const { id, kind, join, onError, fails, holds } of nodes) {
    const live = edges
      .filter(({ to }) => to === id)
      .map(({ from, port }) => statuses[from] !== 'skipped' && ports[from] === port);
    const skipped = live.length > 0 && (join === 'all' ? live.includes(false) : !live.includes(true));
    statuses[id] = skipped ? 'skipped' : fails ? 'failed' : 'succeeded';
    if (fails && onError === 'continueErrorOutput') ports[id] = 'error';
    else if (kind === 'condition') ports[id] = holds && !fails ? 'yes' : 'else';
  }
  const fatal = nodes.filter(({ id, onError }) => statuses[id] === 'failed' && onError === 'stopWorkflow');
  return { statuses, fatal: fatal.map(({ id }) => id) };
}

async function runGraph({ nodes, edges }, stopAtEvent = Infinity) {
  const stop = new AbortController();
  const signals: { signal: AbortSignal; done: boolean }[] = [];
  let seen = 0;
  const written = nodes.map(({ id, kind, join, onError, fails }) => {
    const config = {
      code: { code: id },
      condition: { branches: [{ port: 'yes', code: id }] },
      prompt: { template: fails ? '{{inputs.none}}' : '' },
    }[kind];
    return { id, kind, join, onError, config };
  });
  const result = await run(
    { id: 'main', nodes: written.toReversed(), edges },
    {
      signal: stop.signal,
      onEvent: () => ++seen === stopAtEvent && stop.abort(),
      async code(request, { signal }) {
        const { ticks, fails, holds } = nodes.find(({ id }) => id === request.code);
        const call = { signal, done: false };
        signals.push(call);
        for (let tick = 0; tick < ticks; tick++) await new Promise(setImmediate);
        call.done = true;
        if (fails) throw new Error('boom');
        return { value: holds };
      },
    },
  );
  return { ...result, signals };
}

test('the scheduler agrees with a plain model on random graphs, delays, failures and stops', async () => {
  await fc.assert(
    fc.asyncProperty(
      graphs,
      fc.option(fc.integer({ min: 2, max: 40 }), { freq: 2, nil: undefined }),
      async (graph, stopAt) => {
        const expected = referenceModel(graph);
        const { status, error, nodes, events, signals } = await runGraph(graph, stopAt);

        if (status === 'cancelled') expect(stopAt).toBeLessThanOrEqual(events.length);
        else expect(status).toBe(expected.fatal.length > 0 ? 'failed' : 'succeeded');
        if (status === 'failed') expect(expected.fatal).toContain(error!.nodeId);
        for (const { id } of graph.nodes) {
          expect(status === 'succeeded' ? [expected.statuses[id]] : [expected.statuses[id], 'cancelled']).toContain(
            nodes[id].status,
          );
        }
        expect(signals.filter(({ done, signal }) => !done && !signal.aborted)).toEqual([]);

        const marks = events
          .filter(({ type }) => type === 'start' || type === 'end')
          .map(({ type, span }) => `${type} ${span}`);
        expect(new Set(marks).size).toBe(marks.length);
        expect(marks.filter((mark) => mark.startsWith('start'))).toHaveLength(marks.length / 2);
        expect(marks.at(-1)).toBe('end run');
        for (const { from, to } of graph.edges.filter((edge) => marks.includes(`start run/${edge.to}`))) {
          expect(marks.slice(0, marks.indexOf(`start run/${to}`))).toContain(`end run/${from}`);
        }
      },
    ),
    { seed: 3, numRuns: tries(1000) },
  );
});

test('a node starts when its own edges settle, not when a wave does', async () => {
  let release;
  const slow = new Promise((resolve) => (release = resolve));
  const flow = flowOf(
    [code('slow', 'slow'), code('a', 'a'), code('b', 'b'), prompt('join')],
    ['slow > join', 'a > b > join'],
  );
  const result = await run(flow, {
    async code(request) {
      if (request.code === 'slow') await slow;
      if (request.code === 'b') release();
      return { value: null };
    },
  });
  expect(result.eventsOf('end').map(({ span }) => span)).toEqual([
    'run/a',
    expect.anything(),
    expect.anything(),
    'run/join',
    'run',
  ]);
});

test('the steps are the triggers, what is downstream and what feeds that; a stray node never fires', async () => {
  const nodes = [input(), prompt('feeder'), prompt('aside'), prompt('stray'), output({ text: '{{feeder.text}}' })];
  const result = await run(flowOf(nodes, ['in > out', 'feeder > out', 'feeder > aside']));
  expect(result.output).toEqual({ text: 'feeder' });
  expect([result.nodes.aside.status, result.nodes.stray.status]).toEqual(['skipped', 'skipped']);
});

test('without a trigger, a tool that no agent uses still does not fire', async () => {
  const result = await run(flowOf([prompt('a'), prompt('stray', '', { tool: { name: 'stray' } })]));
  expect([result.nodes.a.status, result.nodes.stray.status]).toEqual(['succeeded', 'skipped']);
});

test('a chain of 10,000 nodes runs, and each may read the first', async () => {
  const links = Array.from({ length: 9998 }, (_, index) => prompt(`p${index}`, '{{in.x}}'));
  const result = await run(chainOf([input({ name: 'x', default: 'far' }), ...links, output({ x: '{{p9997.text}}' })]));
  expect(result.output).toEqual({ x: 'far' });
});

test('known outputs stand in, and only the chosen steps run', async () => {
  const flow = chainOf([code('a', 'throw 1'), prompt('b', '{{a.n}}!'), prompt('c')]);
  const result = await run(flow, { known: new Map([['run/a', { n: 4 }]]), only: new Set(['b']) });
  expect(result.nodes).toMatchObject({ b: { output: { text: '4!' } }, c: { status: 'skipped' } });
  expect(result.eventsOf('end')[0].ending.given).toBe(true);
});
