import * as z from 'zod/mini';
import type { Approval } from '../../core/engine/host.ts';
import { fatalError, FlowError, type Failure } from '../../core/failure.ts';
import { describePlace } from '../../core/flow/shape.ts';
import type { Path } from '../../core/json.ts';
import { errors } from './errors.ts';

// What a program hands the library. Plain JavaScript gets no help from the types.

const text = z.string();
const record = z.record(text, z.unknown());
const callback = z.custom((value) => typeof value === 'function');

const connection = z.extend(
  z.partial(
    z.strictObject({
      name: text,
      apiKey: text,
      model: text,
      preset: text,
      api: z.enum(['chat', 'responses']),
      maxRequests: z.number(),
      maxRetries: z.number(),
      idleTimeoutMs: z.number(),
      headers: z.record(text, text),
      body: record,
    }),
  ),
  { baseURL: text },
);

const shared = {
  connection,
  connections: z.record(text, connection),
  demo: z.boolean(),
  credentials: z.record(text, z.strictObject({ value: text, origins: z.array(text) })),
  approve: z.union([z.array(text), callback]),
  base: z.unknown(),
  signal: z.unknown(),
};
const recording = { record: z.boolean(), keepSecrets: z.boolean(), replay: z.unknown() };
const start = { inputs: z.nullable(z.object({})), message: text };
const conversation = z.nullable(z.object({ turns: z.array(z.unknown()) }));
const optionsOf = (shape: z.core.$ZodShape): z.ZodMiniType => z.partial(z.strictObject(shape));

const schemas = {
  runFlow: optionsOf({ ...shared, ...recording, ...start, conversation, onEvent: callback }),
  runRows: optionsOf({
    ...shared,
    ...recording,
    rows: z.array(optionsOf(start)),
    concurrency: z.int().check(z.minimum(1)),
    onRow: callback,
  }),
  runTests: optionsOf({ ...shared, live: z.boolean() }),
};

const approval = z.strictObject({ approved: z.boolean(), arguments: z.optional(record), reason: z.optional(text) });

/** Names the place and never the value, which may be a key. */
function describe(call: string, issue: z.core.$ZodIssue): Failure {
  const path = issue.path as Path;
  return issue.code === 'unrecognized_keys'
    ? errors.unknownOption({ call, place: describePlace([...path, issue.keys[0]!]) })
    : errors.badOption({ call, place: describePlace(path) });
}

export function checkOptions(call: keyof typeof schemas, options: unknown): void {
  const { error } = schemas[call].safeParse(options);
  if (error) throw new FlowError(describe(call, error.issues[0]!));
}

/** An answer that is not understood ends the run: a model that was told of it would only apologise. */
export function toApproval(answer: boolean | Approval): Approval {
  if (typeof answer === 'boolean') return { approved: answer };
  if (!approval.safeParse(answer).success) throw fatalError(errors.badApproval());
  return answer;
}
