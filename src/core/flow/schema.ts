import * as z from 'zod/mini';
import { limits } from '../limits.ts';
import { jsonObject, whole } from './shape.ts';
import { onErrorChoices, toolResults } from './types.ts';

export const fileVersion = 2;

// Objects are loose, so that an unknown key is kept and can be reported as a problem.
export const nodeSchema = z.looseObject({
  id: z.string(),
  kind: z.string().check(z.minLength(1)),
  name: z.optional(z.string()),
  description: z.optional(z.string()),
  position: z.optional(z.object({ x: z.number(), y: z.number() })),
  folded: z.optional(z.boolean()),
  inputs: z.optional(jsonObject),
  config: z.optional(jsonObject),
  uses: z.optional(z.array(z.string())),
  tool: z.optional(
    z.looseObject({
      name: z._default(z.string(), ''),
      description: z._default(z.string(), ''),
      parameters: z.optional(jsonObject),
      approval: z.optional(z.boolean()),
      result: z.optional(z.enum(toolResults)),
    }),
  ),
  onError: z.optional(z.enum(onErrorChoices)),
  retry: z.optional(
    z.looseObject({
      times: whole(0, 100),
      delayMs: z.optional(z.number().check(z.gte(0), z.lte(limits.timerMs))),
      statuses: z.optional(z.array(whole(100, 599))),
      unsafe: z.optional(z.boolean()),
    }),
  ),
  join: z.optional(z.enum(['any', 'all'])),
});

const edge = z.looseObject({ from: z.string(), to: z.string(), port: z.optional(z.string()) });

export const flowSchema = z.looseObject({
  id: z.string().check(z.minLength(1)),
  name: z.optional(z.string()),
  description: z.optional(z.string()),
  app: z.optional(
    z.strictObject({
      title: z.optional(z.string()),
      greeting: z.optional(z.string()),
      suggestions: z.optional(z.array(z.string())),
    }),
  ),
  published: z.optional(z.boolean()),
  version: z.optional(whole(1)),
  nodes: z.array(nodeSchema),
  edges: z._default(z.array(edge), []),
  tests: z.optional(z.array(jsonObject)),
  evaluation: z.optional(jsonObject),
});

export const fileSchema = z.looseObject({
  format: z.literal('tabloom'),
  version: z.literal(fileVersion),
  flows: z.array(flowSchema).check(z.minLength(1)),
  knowledge: z.optional(z.array(jsonObject)),
  /** In a linked folder, the path of the file that holds them. */
  files: z.optional(z.union([z.record(z.string(), z.string()), z.string()])),
});
