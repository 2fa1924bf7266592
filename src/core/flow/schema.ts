import * as z from 'zod';
import { limits } from '../limits.ts';
import { jsonObject } from './shape.ts';
import { onErrorChoices } from './types.ts';

export const fileVersion = 1;

// Objects are loose, so that what a later release adds within this version is kept.
export const nodeSchema = z.looseObject({
  id: z.string(),
  kind: z.string().min(1),
  name: z.string().optional(),
  description: z.string().optional(),
  position: z.object({ x: z.number(), y: z.number() }).optional(),
  inputs: jsonObject.optional(),
  config: jsonObject.optional(),
  uses: z.array(z.string()).optional(),
  tool: z
    .looseObject({
      name: z.string().default(''),
      description: z.string().default(''),
      parameters: jsonObject.optional(),
      approval: z.boolean().optional(),
    })
    .optional(),
  onError: z.enum(onErrorChoices).optional(),
  retry: z
    .object({ times: z.int().min(0).max(100), delayMs: z.number().min(0).max(limits.timerMs).optional() })
    .optional(),
  join: z.enum(['any', 'all']).optional(),
});

const flow = z.looseObject({
  id: z.string().min(1),
  name: z.string().optional(),
  description: z.string().optional(),
  published: z.boolean().optional(),
  version: z.int().min(1).optional(),
  nodes: z.array(nodeSchema),
  edges: z.array(z.object({ from: z.string(), to: z.string(), port: z.string().optional() })).default([]),
  tests: z.array(jsonObject).optional(),
});

export const fileSchema = z.looseObject({
  format: z.literal('tabloom'),
  version: z.literal(fileVersion),
  flows: z.array(flow).min(1),
  knowledge: z.array(jsonObject).optional(),
});
