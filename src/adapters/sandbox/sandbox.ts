import type { CodeRequest, Effect, EffectContext } from '../../core/engine/host.ts';
import type { Failure } from '../../core/failure.ts';
import type { Json } from '../../core/json.ts';
import { errors } from './errors.ts';
import { createPool, type Platform, type Pool } from './pool.ts';
import { ScriptError } from './script-error.ts';

/** What scripts written for a browser or for Node reach for. */
const hostName = /ReferenceError: (fetch|XMLHttpRequest|axios|require|process|window|document|localStorage) is not/;

export function createSandbox(platform: Platform): { runCode: Effect<'code'>; warmUp: () => void } {
  const pool = createPool(platform);
  return {
    warmUp: pool.warmUp,
    async runCode(request, context) {
      const { entropy, ...outcome } = await pool.run(request, context);
      if (outcome.type === 'returned') return { value: JSON.parse(outcome.json) as Json, ...(entropy && { entropy }) };
      const cause = await withExactLine(outcome.failure, pool, { ...request, entropy }, context);
      throw new ScriptError(hostName.test(cause.message) ? errors.unavailable({ cause }) : cause, entropy);
    },
  };
}

/**
 * QuickJS notes no position for reading a name or a property, so it blames an earlier line for the commonest errors.
 * A script has no effects and its entropy is known, so a marked copy fails in the same way, on the right line.
 */
async function withExactLine(
  failure: Failure,
  pool: Pool,
  request: CodeRequest,
  context: EffectContext,
): Promise<Failure> {
  const { message } = failure.values;
  if (typeof message !== 'string' || !/^(Type|Reference)Error/.test(message) || !request.code.includes('\n'))
    return failure;
  const { markPositions } = await import('./mark-positions.ts');
  const again = await pool.run({ ...request, code: markPositions(request.code) }, { ...context, report: () => {} });
  return again.type === 'failed' && again.failure.values.message === message ? again.failure : failure;
}
