import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agent, flowOf, prompt, tool } from '../../support/flows.ts';
import { problemsOf } from '../../support/run.ts';

const size = 70;
const places = [...Array(size).keys()];
const pair = fc.tuple(fc.nat(size - 1), fc.nat(size - 1));

test('a reference is a problem exactly when it does not lead upstream, to a step or to its tool', () => {
  const property = fc.property(
    fc.array(pair, { minLength: 100, maxLength: 200 }),
    fc.array(fc.tuple(fc.nat(size - 1), fc.constantFrom('step', 'tool')), { minLength: size, maxLength: size }),
    fc.shuffledSubarray(places, { minLength: size }),
    (pairs, reads, fileOrder) => {
      const links = pairs.filter(([from, to]) => from < to);
      const upstream: Set<number>[] = [];
      for (const place of places)
        upstream.push(new Set(links.flatMap(([from, to]) => (to === place ? [from, ...upstream[from]] : []))));

      const nodes = fileOrder.flatMap((place) => [
        agent(
          [`tool${place}`],
          {},
          { id: `step${place}`, inputs: { prompt: `{{${reads[place][1]}${reads[place][0]}}}` } },
        ),
        prompt(`tool${place}`, '', { tool: tool(`tool${place}`) }),
      ]);
      const edges = [...new Set(links.map(([from, to]) => `step${from} > step${to}`))];
      const faulty = problemsOf(flowOf(nodes, edges)).filter(({ warning }) => !warning);
      expect(new Set(faulty.map(({ nodeId }) => nodeId))).toEqual(
        new Set(places.filter((place) => !upstream[place].has(reads[place][0])).map((place) => `step${place}`)),
      );
    },
  );
  fc.assert(property, { seed: 7, numRuns: 30 });
});
