import * as z from 'zod/mini';
import { defineKind, type Finding, type NodeContext } from '../../core/engine/kind.ts';
import { isObject } from '../../core/json.ts';
import { limits } from '../../core/limits.ts';
import { runScript } from '../code/node.ts';
import { errors } from './errors.ts';
import { holds, rule, ruleFindings } from './rules.ts';

const branch = z.object({
  port: z.string(),
  match: z._default(z.enum(['all', 'any']), 'all'),
  rules: z._default(z.array(rule), []),
  /** When set, it decides instead of the rules. */
  code: z.optional(z.string()),
  /** The code of a branch that was switched to rules, kept for when it is switched back. */
  unusedCode: z.optional(z.string()),
});

export const condition = defineKind({
  kind: 'condition',
  config: z.object({ branches: z._default(z.array(branch), []) }),
  outputs: () => [{ name: 'port', type: 'text' }],
  branching: {
    ports: ({ branches }) => [...new Set([...branches.map(({ port }) => port), 'else'])],
    taken: (output) => (isObject(output) && typeof output.port === 'string' ? output.port : 'else'),
  },
  problems: ({ config }) =>
    config.branches.flatMap(({ port, rules, code }, index): Finding[] => {
      const at = ['config', 'branches', index];
      if (!port.trim() || port === 'error') return [{ at: [...at, 'port'], failure: errors.port() }];
      if (code === undefined ? rules.length === 0 : !code.trim())
        return [{ at: [...at, code === undefined ? 'rules' : 'code'], failure: errors.emptyBranch({ port }) }];
      return rules.flatMap((each, position) => ruleFindings(each, [...at, 'rules', position], index + position === 0));
    }),
  unused: ({ branches }) =>
    branches.flatMap(({ rules, code }, index) => {
      const at = ['config', 'branches', index, 'rules'];
      if (code !== undefined) return [at];
      return rules.flatMap(({ op }, position) => (op.endsWith('Empty') ? [[...at, position, 'right']] : []));
    }),
  measures: ({ branches }) =>
    branches.flatMap(({ rules }, index) =>
      rules.flatMap((each, position) =>
        (each.op.endsWith('Than') ? (['left', 'right'] as const) : []).map((side) => ({
          at: ['config', 'branches', index, 'rules', position, side],
          template: each[side],
        })),
      ),
    ),
  scripts: ({ branches }) =>
    branches.flatMap(({ code }, index) =>
      code === undefined ? [] : { at: ['config', 'branches', index, 'code'], code, mayBeSkipped: index > 0 },
    ),
  async run(context) {
    for (const candidate of context.config.branches)
      if (await isTaken(candidate, context)) return { port: candidate.port };
    return { port: 'else' };
  },
});

async function isTaken({ match, rules, code }: z.infer<typeof branch>, context: NodeContext): Promise<boolean> {
  if (code !== undefined) return Boolean(await runScript({ code, timeoutMs: limits.codeMs }, context));
  // In order, and no further than needed, so that an earlier rule can guard a later one.
  const decisive = match === 'any';
  for (const each of rules) if ((await holds(each, context)) === decisive) return decisive;
  return !decisive;
}
