import * as z from 'zod/mini';
import { defineKind, type Call, type Finding } from '../../core/engine/kind.ts';
import { FlowError, isFatal, toFailure } from '../../core/failure.ts';
import { convert } from '../../core/flow/convert.ts';
import { whole } from '../../core/flow/shape.ts';
import { bareIntegersIn, pathsWithin } from '../../core/integers.ts';
import { excerpt, type Json, type Path } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { Template } from '../../core/references/template.ts';
import { errors } from './errors.ts';

const startedTogether = 100;

export const loop = defineKind({
  kind: 'loop',
  config: z.object({ concurrency: z._default(whole(1), 4) }),
  uses: 'body',
  passes: [{ name: 'item' }, { name: 'index', type: 'number' }],
  inputs: () => [{ name: 'items', type: 'array', required: true }],
  outputs: () => [
    { name: 'results', type: 'array' },
    { name: 'errors', type: 'array' },
  ],
  problems: ({ node }) => itemFindings(new Template(node.inputs.items ?? '')),
  handsOn: (_config, [name, index, ...path]) =>
    (name ?? 'results') === 'results' && index !== 'length' ? { from: 'body', path } : undefined,
  async run(context) {
    const { span, config } = context;
    const body = context.planNode.uses[0]!;
    const given = context.inputs.items ?? null;
    const items = toItems(given);
    const integers = byItem(pathsWithin(context.integers, ['items']));
    const untyped = byItem(
      typeof given === 'string' ? bareIntegersIn(given) : pathsWithin(context.sentIntegers, ['items']),
    );
    const total = items.length;
    const results: Json[] = items.map(() => null);
    const failures: { index: number; message: string }[] = [];
    let next = 0;
    let done = 0;

    async function runItem(index: number): Promise<void> {
      const call: Call = {
        role: 'item',
        arguments: { item: items[index]!, index },
        integers: integers[index],
        untypedIntegers: untyped[index],
        under: span,
        key: String(index),
      };
      try {
        results[index] = await context.callNode(body, call);
      } catch (error) {
        const cause = toFailure(error);
        if (isFatal(error) || (body.node.onError ?? 'stopWorkflow') === 'stopWorkflow') {
          next = total;
          throw isFatal(error) ? error : new FlowError(errors.item({ index, cause }));
        }
        failures.push({ index, message: cause.message });
      }
      span.emit({ type: 'progress', unit: 'items', done: ++done, total });
    }

    async function work(): Promise<void> {
      while (next < total) await (span.yieldIfDue() ?? runItem(next++));
    }

    span.emit({ type: 'progress', unit: 'items', done, total });
    const workers: Promise<void>[] = [];
    while (workers.length < config.concurrency && next < total) {
      const worker = runItem(next++).then(work);
      span.reserve(workers.push(worker), Math.min(config.concurrency, total));
      // Its failure is taken up below, which may be after a pause.
      worker.catch(() => {});
      if (workers.length % startedTogether === 0) await span.yieldIfDue();
    }
    span.reserve(0, 0);
    await Promise.all(workers);
    if (failures.length > 0)
      span.emit({ type: 'warning', warning: errors.someFailed({ count: failures.length, total }) });
    return { results, errors: failures.sort((a, b) => a.index - b.index) };
  },
});

/** A count stands for the numbers from 0 up to it. */
function toItems(value: Json): Json[] {
  const list = convert(value, 'array') as Json[] | undefined;
  const count = list?.length ?? convert(value, 'number');
  if (typeof count !== 'number' || !Number.isInteger(count) || count < 0)
    throw new FlowError(errors.notList({ value: excerpt(value) }));
  if (count > limits.items) throw new FlowError(errors.tooMany({ count, limit: limits.items }));
  return list ?? Array.from({ length: count }, (_item, index) => index);
}

function itemFindings({ source, constant, tree }: Template): Finding[] {
  const at = ['inputs', 'items'];
  if (source === '') return [];
  const written = tree.type === 'text' ? tree.parts.filter((part) => typeof part === 'string').join('') : '';
  try {
    if (constant !== undefined) toItems(constant);
    // Whatever its references give, text with a comma or a word outside brackets is neither a list nor a count.
    else if (!written.includes('[') && /[,\p{L}]/u.test(written))
      return [{ at, failure: errors.notList({ value: excerpt(source) }), warning: true }];
    return [];
  } catch (error) {
    return [{ at, failure: toFailure(error), whenRun: true }];
  }
}

/** Paths into the list, as the body of each item sees them. */
function byItem(paths: Path[]): (Path[] | undefined)[] {
  const items: Path[][] = [];
  for (const [index, ...rest] of paths) (items[Number(index)] ??= []).push(['item', ...rest]);
  return items;
}
