import fc from 'fast-check';
import { expect, test } from 'vitest';
import { convertPatchCat } from '../../../src/adapters/patchcat/convert.ts';
import { FlowError } from '../../../src/core/failure.ts';
import { restoreFile } from '../../../src/core/flow/restore.ts';
import { tries } from '../../support/release.ts';
import { run } from '../../support/run.ts';
import { node, patchCat } from './files.ts';

test('random graphs skip and resolve as PatchCat describes', async () => {
  const edge = fc.record({ from: fc.nat(), handle: fc.constantFrom('', 'yes', 'else', 'unknown') });
  const type = fc.constantFrom('input', 'prompt', 'prompt', 'condition', 'aggregator');
  const graphs = fc.array(
    fc.record({ type, holds: fc.boolean(), reads: fc.nat(), edges: fc.array(edge, { maxLength: 3 }) }),
    { minLength: 1, maxLength: 12, size: 'max' },
  );
  await fc.assert(
    fc.asyncProperty(graphs, async (specs) => {
      const edges: string[] = [];
      const model: { ran: boolean; depth: number }[] = [];
      for (const [index, spec] of specs.entries()) {
        const incoming = index === 0 ? [] : spec.edges.map(({ from, handle }) => ({ from: from % index, handle }));
        for (const { from, handle } of incoming) edges.push(`n${from}${handle && ':'}${handle}>n${index}`);
        const live = incoming.map(
          ({ from, handle }) =>
            model[from].ran &&
            (specs[from].type !== 'condition' || ['', specs[from].holds ? 'yes' : 'else'].includes(handle)),
        );
        const ran = spec.type === 'aggregator' && live.length > 0 ? live.includes(true) : !live.includes(false);
        model.push({ ran, depth: Math.max(0, ...incoming.map(({ from }) => model[from].depth + 1)) });
      }
      const prompts = specs.flatMap((spec, index) => (spec.type === 'prompt' ? [index] : []));
      const readBy = (index: number) => prompts[specs[index].reads % prompts.length];
      const nodes = specs.map(({ type, holds }, index) => {
        const conditions = [{ variable: 'x', operator: 'equals', value: holds ? 'a' : 'b', targetHandle: 'yes' }];
        return node(
          `n${index}`,
          type,
          type === 'prompt' ? { template: `${index}<{{n${readBy(index)}.promptText}}` } : { x: 'a' },
          { conditions },
        );
      });
      const textOf = (index: number): string => {
        const other = readBy(index);
        const seen = model[other].ran && model[other].depth < model[index].depth;
        return `${index}<${seen ? textOf(other) : `{{n${other}.promptText}}`}`;
      };

      const result = await run(patchCat(nodes, edges.join(' ')));
      expect(specs.map((_spec, index) => result.nodes[`n${index}`].status)).toEqual(
        model.map(({ ran }) => (ran ? 'succeeded' : 'skipped')),
      );
      for (const index of prompts.filter((each) => model[each].ran))
        expect(result.nodes[`n${index}`].output.text).toBe(textOf(index));
    }),
    { seed: 1, numRuns: tries(200) },
  );
});

test('any file gives a valid Tabloom file or a named failure, and pollutes nothing', () => {
  const id = fc.constantFrom('a', 'b', 'c', '__proto__', 'constructor', 'inputs', 'global_input', '中 文');
  const word = fc.constantFrom(
    'builtin_code',
    'builtin_http',
    'canvas_node',
    'expression',
    'wait_all',
    'bearer',
    'POST',
    'regex_match',
    'json_object',
    'object',
    '{{',
    '\\',
  );
  const keys =
    '__proto__ constructor template prompt script url body headers queryParams method authType authConfig token tools type name implementation schema properties required targetWorkflowId inputMapping conditions variable operator value targetHandle mode expression outputKey responseFormat fields items retryConfig maxRetries';
  const key = fc.constantFrom(...keys.split(' '));
  const reference = fc
    .tuple(id, fc.constantFrom('result', 'output.x', 'usage', '__proto__.x', 'response'))
    .map(([root, path]) => `{{${root}.${path}}}`);
  const leaf = fc.oneof(id, id, word, reference, fc.jsonValue({ maxDepth: 1 }));
  const record = (value) => fc.array(fc.tuple(key, value), { maxLength: 10 }).map(Object.fromEntries);
  const settings = record(fc.oneof(leaf, record(leaf), fc.array(record(leaf), { maxLength: 3 })));
  const type = fc.constantFrom(
    ...'input prompt llm code output condition aggregator http agent loop sub_workflow knowledge memory toString'.split(
      ' ',
    ),
  );
  const nodes = fc.uniqueArray(
    fc.record({ id, type, position: leaf, data: fc.record({ label: leaf, inputs: settings, config: settings }) }),
    { selector: (each) => each.id, minLength: 1 },
  );
  const pairs = fc.array(fc.tuple(fc.nat(7), fc.nat(7), leaf));
  let converted = 0;
  fc.assert(
    fc.property(nodes, pairs, settings, (nodes, pairs, globalInputs) => {
      const edges = pairs
        .filter(([a, b]) => a < b)
        .map(([a, b, sourceHandle]) => ({
          source: nodes[a % nodes.length].id,
          target: nodes[b]?.id ?? 'a',
          sourceHandle,
        }));
      let file;
      try {
        ({ file } = convertPatchCat(JSON.parse(JSON.stringify({ nodes, edges, globalInputs }))));
      } catch (error) {
        expect(error).toBeInstanceOf(FlowError);
        return;
      }
      restoreFile(file);
      converted++;
    }),
    { seed: 1, numRuns: tries(1000) },
  );
  expect(converted).toBeGreaterThan(tries(300));
  expect(Object.keys(Object.prototype)).toEqual([]);
});
