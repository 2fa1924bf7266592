import fc from 'fast-check';
import { expect, test } from 'vitest';
import { succeeded } from '../../../src/runtime/recording/entry.ts';
import { planPart, repeatsOf } from '../../../src/runtime/recording/reuse-plan.ts';
import type { RunData } from '../../../src/runtime/runs/run-data.ts';
import { loadFlow } from '../../../src/index.ts';
import { debuggerFor } from '../../support/debugger.ts';
import { agent, chainOf, code, fileOf, input, output, tool } from '../../support/flows.ts';
import { hostWith, request } from '../../support/recorded.ts';
import { tries } from '../../support/release.ts';

type Sort = 'GET' | 'POST' | 'code';
/** A plain step, or an agent's rounds of tool calls. */
type Step = Sort | Sort[][];

/** One request of a whole run. An agent's have the number of their iteration. */
interface Call {
  span: string;
  step: number;
  sort: Sort | 'model';
  iteration?: number;
}

/** What a run must know, kept apart from how the debugger keeps it. */
interface Expected {
  lastStep: number;
  answered: Set<string>;
  results: Map<string, unknown>;
  prompts: Map<number, string>;
}

const sort = fc.constantFrom<Sort>('GET', 'POST', 'code');
const rounds = fc.array(fc.array(sort, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 3 });
const flows = fc.array(fc.oneof(sort, { arbitrary: rounds, weight: 2 }), { minLength: 1, maxLength: 4 });
/** Which of a run's requests fails, and whether it is answered badly or not at all. */
const fault = fc.option(fc.record({ at: fc.nat(5), isAnswered: fc.boolean() }), { freq: 2 });
const move = fc.record({
  way: fc.constantFrom('resume', 'rerun', 'fork', 'replay'),
  back: fc.constantFrom(0, 0, 0, 1, 2),
  place: fc.nat(30),
  result: fc.constantFrom(null, 8, 'text', [1], { rates: { CNY: 8 } }),
  editsPrompt: fc.boolean(),
  editsDefault: fc.boolean(),
  reloads: fc.boolean(),
  fault,
});

const region = { timeZone: 'Asia/Shanghai', locale: 'zh-CN' };
const toolName = (step: number, round: number, place: number) => `t${step}_${round}_${place}`;

function flowOf(steps: Step[], question: string) {
  const node = (id: string, sort: Sort, more = {}) =>
    sort === 'code'
      ? code(id, id, { inputs: { q: '{{in.q}}' }, ...more })
      : request(id, { method: sort, url: `https://shop.test/${id}?q={{in.q}}` }, more);
  const nodes = steps.flatMap((step, index): object[] => {
    if (!Array.isArray(step)) return [node(`s${index}`, step)];
    const tools = step.flatMap((sorts, round) =>
      sorts.map((sort, place) => {
        const name = toolName(index, round, place);
        return node(name, sort, { tool: tool(name, {}), onError: 'stopWorkflow' });
      }),
    );
    const more = { id: `s${index}`, inputs: { prompt: `${index} {{in.q}} {{in.who}}` } };
    const uses = tools.map(({ id }) => id);
    return [agent(uses, { systemPrompt: 'Plain.', parallelTools: false }, more), ...tools];
  });
  return chainOf([input({ name: 'q', default: question }, { name: 'who' }), ...nodes, output({ q: '{{in.q}}' })]);
}

function callsOf(steps: Step[]): Call[] {
  return steps.flatMap((shape, step): Call[] => {
    if (!Array.isArray(shape)) return [{ span: `run/s${step}`, step, sort: shape }];
    return [...shape, []].flatMap((sorts, round) => {
      const asked = { span: `run/s${step}/${round + 1}`, step, sort: 'model' as const, iteration: round + 1 };
      const spanOf = (place: number) => `${asked.span}/${place}-${toolName(step, round, place)}`;
      return [asked, ...sorts.map((sort, place) => ({ ...asked, span: spanOf(place), sort }))];
    });
  });
}

/** Servers that note the span of all that they receive. The model ends by repeating all that it has read. */
function servers(steps: Step[]) {
  const state = {
    received: [] as string[],
    fault: null as { at: number; isAnswered: boolean } | null,
    isReplay: false,
  };
  function fails(span: string): boolean {
    if (state.received.push(span) - 1 !== state.fault?.at) return false;
    if (state.fault.isAnswered) return true;
    throw new Error('Down');
  }
  const host = hostWith({
    http: async (_request, { span }) => ({ status: fails(span) ? 503 : 200, headers: {}, body: 'real' }),
    async code({ inputs }, context) {
      expect([inputs.q, context.region]).toEqual(['first', region]);
      if (!state.isReplay && fails(context.span)) throw new Error('Broken');
      return { value: 'real' };
    },
    async model({ system, messages }, { span }) {
      const step = Number.parseInt(messages[0].content!);
      const round = messages.filter(({ role }) => role === 'assistant').length;
      const isCut = fails(span);
      const calls = (isCut ? undefined : (steps[step] as Sort[][])[round])?.map((_sort, place) => {
        const name = toolName(step, round, place);
        return { id: name, name, arguments: '{}' };
      });
      const read = messages.filter(({ role }) => role !== 'assistant').map(({ content }) => content);
      const message = { role: 'assistant', content: calls ? '' : JSON.stringify([system, ...read]), calls } as const;
      return { message, finish: isCut ? 'length' : 'stop', usage: null, model: 'echo' };
    },
  });
  return { host, state };
}

test('Re-run, Resume, Fork and Replay, in any order, send just what they must and forget nothing', async () => {
  const moves = fc.array(move, { minLength: 2, maxLength: 6 });
  const property = fc.asyncProperty(
    flows,
    fc.option(fc.nat(3), { freq: 2 }),
    fault,
    moves,
    async (steps, upTo, firstFault, moves) => {
      const calls = callsOf(steps);
      const open = [flowOf(steps, 'first')];
      const { host, state } = servers(steps);
      const page = debuggerFor(open, host, async ({ earlier }) => (earlier && succeeded(earlier) ? 'reuse' : 'send'));
      const paid = new Set<string>();
      const history: { run: RunData; expected: Expected }[] = [];

      /** Goes through the requests in order, as the run should have, and compares. */
      function check(run: RunData, expected: Expected): void {
        const { lastStep, answered, results, prompts } = expected;
        const sent: string[] = [];
        const failed = calls.find(({ span, step, sort }) => {
          if (step > lastStep || results.has(span) || answered.has(span) || paid.has(span)) return false;
          if (sent.push(span) - 1 === state.fault?.at) return true;
          (sort === 'POST' ? paid : answered).add(span);
          return false;
        });
        expect(state.received).toEqual(sent);
        expect(run.result!.status).toBe(failed ? 'failed' : 'succeeded');

        for (const [step, shape] of steps.entries()) {
          if (!Array.isArray(shape) || step > lastStep || step >= (failed?.step ?? Infinity)) continue;
          const read = calls
            .filter((call) => call.step === step && call.sort !== 'model')
            .map(({ span, sort }) => {
              const value = results.has(span) ? results.get(span) : 'real';
              if (sort !== 'code') return JSON.stringify({ status: 200, body: value });
              return typeof value === 'string' ? value : JSON.stringify(value);
            });
          const { response } = run.result!.nodes[`s${step}`].output as any;
          expect(JSON.parse(response)).toEqual([prompts.get(step) ?? 'Plain.', `${step} first Ann`, ...read]);
        }
        for (const { key, ending } of run.trace.spans.values())
          if (results.has(key)) expect([ending!.given, ending!.reused]).toEqual([true, undefined]);
        history.push({ run, expected });
      }

      const start = { inputs: { who: 'Ann' }, region };
      const lastStep = Math.min(upTo ?? Infinity, steps.length - 1);
      state.fault = firstFault;
      const first = await (upTo === null
        ? page.run(start)
        : page.part({ kind: 'upTo', nodeId: `s${lastStep}` }, undefined, { start }));
      check(first, { lastStep, answered: new Set(), results: new Map(), prompts: new Map() });

      for (const { way, back, place, result, editsPrompt, editsDefault, reloads, fault } of moves) {
        const earlier = history.at(-1 - back) ?? history[0];
        const base = reloads ? await page.reload(earlier.run) : earlier.run;
        const expected = structuredClone(earlier.expected);
        Object.assign(state, { received: [], fault, isReplay: way === 'replay' });
        if (editsDefault) open[0] = flowOf(steps, 'second');
        const made = calls.filter(
          ({ span, sort }) =>
            sort !== 'model' && base.trace.spans.has(span) && base.trace.spans.get(span)!.ending!.status !== 'skipped',
        );
        const choices = way === 'fork' ? made.filter(({ iteration }) => iteration) : made;
        const target = choices[place % choices.length];
        const laterInAgent = calls.filter(
          ({ step, iteration }) => step === target?.step && iteration! > target.iteration!,
        );

        if (way === 'replay') {
          const run = await page.replay(base);
          expect(state.received).toEqual([]);
          expect(run.result!.nodes).toEqual(earlier.run.result!.nodes);
          history.push({ run, expected });
        } else if (way === 'resume' || !target) {
          const { model, http, change } = repeatsOf(
            base,
            planPart(loadFlow(fileOf(...open)).main, { kind: 'resume' }, base, new Map()),
          );
          check(await page.part({ kind: 'resume' }, base), expected);
          expect(model + http + change).toBeLessThanOrEqual(base.result!.error ? 1 : 0);
        } else if (way === 'rerun') {
          for (const { span } of [target, ...laterInAgent, ...calls.filter(({ step }) => step > target.step)]) {
            expected.answered.delete(span);
            expected.results.delete(span);
          }
          const { nodeId } = base.trace.spans.get(target.span)!.subject;
          check(await page.part({ kind: 'from', nodeId: nodeId!, span: target.span }, base), expected);
        } else {
          for (const { span, sort } of laterInAgent)
            (sort === 'model' ? expected.answered : expected.results).delete(span);
          expected.answered.delete(target.span);
          expected.results.set(target.span, result);
          const systemPrompt = `Fork ${history.length}.`;
          if (editsPrompt) expected.prompts.set(target.step, systemPrompt);
          check(await page.fork(base, target.span, { result, ...(editsPrompt && { systemPrompt }) }), expected);
        }
      }
    },
  );
  const plain = {
    back: 0,
    place: 0,
    result: null,
    editsPrompt: false,
    editsDefault: false,
    reloads: true,
    fault: null,
  };
  const failingFork = { ...plain, way: 'fork', fault: { at: 0, isAnswered: false } } as const;
  const twoRounds: Step[] = [[['GET'], ['GET']]];
  await fc.assert(property, {
    seed: 14,
    numRuns: tries(100),
    // A fork that fails keeps the later calls for Resume, except one whose result it edited.
    examples: [
      [twoRounds, null, null, [failingFork, { ...plain, way: 'resume' }]],
      [
        twoRounds,
        null,
        null,
        [
          { ...failingFork, place: 1 },
          { ...plain, way: 'fork' },
        ],
      ],
    ],
  });
}, 30_000);
