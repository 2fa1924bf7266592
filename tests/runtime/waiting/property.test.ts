import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Host } from '../../../src/core/engine/host.ts';
import { waitForPerson, waitingId } from '../../../src/core/engine/waiting.ts';
import { loadFlow } from '../../../src/index.ts';
import { prepareRun, type RunRequest } from '../../../src/runtime/runs/request.ts';
import { requestAnswers } from '../../../src/runtime/runs/rerun.ts';
import { output, tool } from '../../support/flows.ts';
import { hostWith } from '../../support/recorded.ts';
import { calls, says, scriptedModel, together } from '../../support/scripted-model.ts';

type Shape =
  | { is: 'ask' | 'read' | 'post' | 'approved' | 'flaky' | 'broken' }
  | { is: 'loop' | 'repeat'; concurrency: number; parts: [Shape] }
  | { is: 'agent' | 'chain' | 'branches' | 'group'; retry: boolean; parts: Shape[] };

const { shape } = fc.letrec<{ shape: Shape }>((tie) => ({
  shape: fc.oneof(
    { maxDepth: 3 },
    fc.record({ is: fc.constantFrom('ask', 'ask', 'read', 'post', 'approved', 'flaky', 'broken') }),
    fc.record({
      is: fc.constantFrom('loop', 'repeat'),
      concurrency: fc.constantFrom(1, 2),
      parts: fc.tuple(tie('shape')),
    }),
    fc.record({
      is: fc.constantFrom('agent', 'chain', 'branches', 'group'),
      retry: fc.boolean(),
      parts: fc.array(tie('shape'), { minLength: 2, maxLength: 3 }),
    }),
  ),
}));

/** A flow in which every node passes what it got on to the next, so a wrong answer anywhere shows in the result. */
function build(main: Shape) {
  const flows: any[] = [];
  let count = 0;

  function addNode(part: Shape, nodes: any[], text: string): string {
    const id = `n${count++}`;
    const add = (kind: string, rest: object) => nodes.push({ id, kind, ...rest });
    const http = (method: string, rest: object = {}) =>
      add('http', { config: { method, url: `https://shop.test/${part.is}/${id}`, query: { text } }, ...rest });
    if (part.is === 'ask') add('ask', { inputs: { question: `${id} after ${text}?` } });
    else if (part.is === 'read') http('GET');
    else if (part.is === 'post') http('POST');
    else if (part.is === 'flaky') http('GET', { retry: { times: 1, delayMs: 1 } });
    else if (part.is === 'broken') http('GET', { onError: 'continueRegularOutput' });
    else if (part.is === 'approved') {
      http('POST', { onError: 'continueRegularOutput' });
      nodes.at(-1).tool = tool(id, {}, { approval: true });
    } else if (part.is === 'loop') {
      const body = addNode(part.parts[0], nodes, text);
      add('loop', { inputs: { items: 2 }, config: { concurrency: part.concurrency }, uses: [body] });
    } else if (part.is === 'repeat') {
      const body = addNode(part.parts[0], nodes, text);
      add('repeat', { config: { until: '{{false}}', maxRounds: 2, onLimit: 'continue', delayMs: 1 }, uses: [body] });
    } else if (part.is === 'group') {
      // A node that needs approval is a tool, and a group needs a member that is none.
      const parts: Shape[] = part.parts.every(({ is }) => is === 'approved')
        ? [...part.parts, { is: 'read' }]
        : part.parts;
      add('group', { uses: parts.map((each) => addNode(each, nodes, text)) });
    } else if (part.is === 'agent') {
      const uses = part.parts.map((each) => addNode(each, nodes, text));
      for (const node of nodes) if (uses.includes(node.id)) node.tool ??= tool(node.id, {});
      add('agent', { inputs: { prompt: text }, config: { parallelTools: part.retry }, uses });
    } else if ('retry' in part) {
      addFlow(id, part.parts, part.is === 'chain', 'subflow-');
      add('subflow', { inputs: { text }, config: { subflowId: id }, retry: part.retry ? { times: 1 } : undefined });
    }
    return id;
  }

  function addFlow(id: string, parts: Shape[], isChain: boolean, prefix: string): void {
    const fields = [{ name: 'text', default: 'start' }];
    const nodes: any[] = [{ id: 'in', kind: prefix ? 'subflow-trigger' : 'input', config: { fields } }];
    const edges: object[] = [];
    const outputs: Record<string, string> = {};
    let before = 'in';
    for (const part of parts) {
      const step = addNode(part, nodes, `<{{${before}}}>`);
      edges.push({ from: before, to: step }, { from: step, to: 'out' });
      outputs[step] = `{{${step}}}`;
      if (isChain) before = step;
    }
    nodes.push({ ...output(outputs), kind: `${prefix}output` });
    flows.unshift({ id, name: id, published: prefix !== '', nodes, edges });
  }

  addFlow('main', [main, { is: 'ask' }, { is: 'post' }], true, '');
  return loadFlow({ format: 'tabloom', version: 2, flows });
}

const short = (value: unknown) => JSON.stringify(value).length % 997;

/** Answers depend on the place and the request alone, and `sent` lists what went out. */
function world(delays: number[]) {
  const sent: string[] = [];
  let drawn = 0;
  async function note(span: string, request: unknown): Promise<void> {
    sent.push(`${span} ${JSON.stringify(request)}`);
    for (let turns = delays[drawn++ % delays.length]; turns > 0; turns--) await new Promise(setImmediate);
  }
  const effects: Partial<Host> = {
    async http(request, { span }) {
      const isFirst = !sent.some((line) => line.startsWith(`${span} `));
      await note(span, request);
      const fails = request.url.includes('/broken/') || (request.url.includes('/flaky/') && isFirst);
      return { status: fails ? 500 : 200, headers: {}, body: `${span} ${short(request)}` };
    },
    async model(request, context) {
      await note(context.span, request);
      const reply =
        request.messages.length > 1
          ? says(String(short(request)))
          : together(...request.tools.map(({ name }) => calls(name, {})));
      return scriptedModel([reply])(request, context);
    },
  };
  return { sent, effects };
}

const answerTo = (id: string) => (id.endsWith(':approval') ? { approved: id.length % 3 > 0 } : { answer: id });

test('waiting at any point and going on from the JSON gives the result and the requests of answering at once', async () => {
  const numbers = fc.array(fc.nat(3), { minLength: 1, maxLength: 8 });
  let mostAtOnce = 0;
  await fc.assert(
    fc.asyncProperty(shape, numbers, numbers, async (main, delays, choices) => {
      const program = build(main);
      const start = (request: RunRequest, effects: Partial<Host>) =>
        prepareRun(program, request, { host: hostWith(effects), ask: async () => undefined }).start({});

      const direct = world([0]);
      const expected = await start(
        { way: 'run', start: {} },
        {
          ...direct.effects,
          ask: async (_request, { span }) => answerTo(waitingId('ask', span)) as any,
          approve: async (_request, { span }) => answerTo(waitingId('approve', span)) as any,
        },
      );

      const { sent, effects } = world(delays);
      const waits = { ...effects, approve: waitForPerson };
      let result = await start({ way: 'run', start: {} }, waits);
      for (let round = 0; result.waiting; round++) {
        const { waiting, checkpoint } = result;
        mostAtOnce = Math.max(mostAtOnce, waiting.length);
        const choice = choices[round % choices.length];
        const chosen = choice === 0 ? waiting : [waiting.at(-choice % waiting.length)!];
        const answers: any = Object.fromEntries(chosen.map(({ id }) => [id, answerTo(id)]));
        result = await start(requestAnswers(program, JSON.parse(JSON.stringify(checkpoint)), answers), waits);
      }

      expect(expected.status).toBe('succeeded');
      expect([result.status, result.output, result.usage]).toEqual([expected.status, expected.output, expected.usage]);
      expect(sent.sort()).toEqual(direct.sent.sort());
    }),
    { seed: 15, numRuns: 40 },
  );
  expect(mostAtOnce).toBeGreaterThan(2);
});
