import * as z from 'zod/mini';
import { defineKind, withReferences, type Call, type NodeContext } from '../../core/engine/kind.ts';
import { FlowError, isFatal, toFailure } from '../../core/failure.ts';
import type { RunnableNode } from '../../core/flow/plan.ts';
import { whole } from '../../core/flow/shape.ts';
import type { Json, Path } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { wholePlaceholder } from '../../core/references/resolve.ts';
import { errors } from './errors.ts';

const config = z.object({
  until: withReferences(
    z.pipe(
      z._default(z.string(), ''),
      z.transform((text) => text.trim()),
    ),
  ),
  maxRounds: z._default(whole(1, limits.rounds), 10),
  delayMs: z._default(z.number().check(z.gte(0), z.lte(limits.timerMs)), 0),
  onLimit: z._default(z.enum(['fail', 'continue']), 'fail'),
});

export type Config = z.infer<typeof config>;

export const repeat = defineKind({
  kind: 'repeat',
  config,
  uses: 'body',
  passes: [{ name: 'index', type: 'number' }, { name: 'previous' }],
  evaluatesLater: ['until'],
  outputs: () => [{ name: 'result' }, { name: 'results', type: 'array' }, { name: 'rounds', type: 'number' }],
  problems({ config: { until, onLimit }, node }) {
    const at = ['config', 'until'];
    const example = `{{${node.uses[0] ?? 'body'}.done === true}}`;
    if (until.source === '') return onLimit === 'fail' ? [{ at, failure: errors.noUntil({ example }) }] : [];
    const isSound = wholePlaceholder(until.tree) || until.malformed.length > 0;
    return isSound ? [] : [{ at, failure: errors.notExpression({ example }) }];
  },
  handsOn(_config, [name, ...path]) {
    if (name === 'result') return { from: 'body', path };
    return name === 'results' && path[0] !== 'length' ? { from: 'body', path: path.slice(1) } : undefined;
  },
  async run(context) {
    const { span } = context;
    const { maxRounds, delayMs, onLimit, until } = context.config;
    const body = context.planNode.uses[0]!;
    const results: Json[] = [];
    let result: Json = null;
    let integers: Path[] = [];
    let failures = 0;
    let isDone = false;
    for (let index = 0; index < maxRounds && !isDone; index++) {
      await (index > 0 && delayMs > 0 ? span.sleep(delayMs) : span.yieldIfDue());
      span.emit({ type: 'progress', unit: 'rounds', done: index + 1, total: maxRounds });
      const call: Call = {
        role: 'item',
        arguments: { index, previous: result },
        integers,
        under: span,
        key: String(index),
      };
      try {
        result = await context.callNode(body, call);
      } catch (error) {
        if (isFatal(error)) throw error;
        const cause = toFailure(error);
        if ((body.node.onError ?? 'stopWorkflow') === 'stopWorkflow')
          throw new FlowError(errors.round({ round: index + 1, cause }));
        result = { error: { message: cause.message } };
        failures++;
      }
      integers = context
        .integersOf({ root: body.node.id, byName: false, path: [] })
        .map((path) => ['previous', ...path]);
      results.push(result);
      isDone = until.source !== '' && (await holds(context, body, result, index + 1));
    }

    const rounds = results.length;
    if (!isDone && onLimit === 'fail') throw new FlowError(errors.limit({ rounds }));
    if (!isDone && until.source !== '') span.emit({ type: 'warning', warning: errors.wentOn({ rounds }) });
    if (failures > 0) span.emit({ type: 'warning', warning: errors.someFailed({ count: failures, total: rounds }) });
    return { result, results, rounds };
  },
});

/** The body's id means this run's own result, although another call of the same Repeat may have run the body since. */
async function holds(context: NodeContext<Config>, body: RunnableNode, result: Json, round: number): Promise<boolean> {
  try {
    const value = await context.evaluate(context.config.until, {
      rootOf: (target) => (context.plan.nodeOf(target) === body ? result : context.rootOf(target)),
    });
    if (readsAsNo(value))
      context.span.emit({ type: 'warning', warning: errors.oddlyHeld({ round, value: JSON.stringify(value) }) });
    return Boolean(value);
  } catch (error) {
    throw isFatal(error) ? error : new FlowError(errors.until({ round, cause: toFailure(error) }));
  }
}

/** True in JavaScript, although a person would take it for false. */
function readsAsNo(value: Json): boolean {
  if (typeof value === 'string') return /^\s*(?:false|no|null|0)\s*$/i.test(value);
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}
