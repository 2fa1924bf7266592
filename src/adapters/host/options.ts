import * as z from 'zod/mini';
import type { Approval } from '../../core/engine/host.ts';
import { fatalError, FlowError } from '../../core/failure.ts';
import type { Path } from '../../core/json.ts';
import { describePlace } from '../../core/references/target.ts';
import { errors } from './errors.ts';

// What a program hands the library. Plain JavaScript gets no help from the types.

const text = z.string();
const record = z.record(text, z.unknown());
const callback = z.custom((value) => typeof value === 'function');

const optionsOf = (shape: z.core.$ZodShape): z.ZodMiniObject => z.partial(z.strictObject(shape));

const connectionOptions = optionsOf({
  name: text,
  apiKey: text,
  model: text,
  preset: text,
  api: z.enum(['chat', 'responses', 'messages']),
  maxRequests: z.number(),
  maxRetries: z.number(),
  idleTimeoutMs: z.number(),
  headers: z.record(text, text),
  body: record,
});
const connection = z.extend(connectionOptions, { baseURL: text });

const shared = {
  connection,
  connections: z.record(text, connection),
  demo: z.boolean(),
  credentials: z.record(text, z.strictObject({ value: text, origins: z.array(text) })),
  approve: z.union([z.array(text), callback, z.literal('wait')]),
  elicit: callback,
  store: z.object({ get: callback, set: callback, delete: callback, entries: callback }),
  mcpServers: z.record(text, record),
  base: z.unknown(),
  signal: z.unknown(),
};
const recording = { record: z.boolean(), keepSecrets: z.boolean(), replay: z.unknown() };
const start = { inputs: z.nullable(z.object({})), message: text, files: z.array(z.unknown()) };
const state = z.optional(z.object({}));
const handoffs = z.optional(z.record(text, z.array(z.object({ nodeId: text, name: text, arguments: record }))));
const conversation = z.nullable(
  z.object({ userId: z.optional(text), state, turns: z.array(z.object({ state, handoffs })) }),
);

const kind = z.looseObject({
  kind: text.check(z.minLength(1)),
  config: z.instanceof(z.core.$ZodType),
  run: callback,
  inputs: z.optional(callback),
  outputs: z.optional(callback),
  problems: z.optional(callback),
});

const tableOptions = {
  sheet: text,
  encoding: text,
  decimalMark: z.enum(['.', ',']),
  dateOrder: z.enum(['dayFirst', 'monthFirst']),
};
const count = z.int().check(z.minimum(1));
const dollars = z.number().check(z.minimum(0));
const { store: _store, ...storeless } = shared;
const variant = optionsOf({
  flow: z.unknown(),
  model: text,
  connection: text,
  nodes: z.record(text, optionsOf({ config: record, inputs: record })),
});

const schemas = {
  loadFlow: optionsOf({ kinds: z.array(kind) }),
  runFlow: optionsOf({
    ...shared,
    ...recording,
    ...start,
    conversation,
    checkpoint: z.unknown(),
    answers: record,
    onEvent: callback,
  }),
  runRows: optionsOf({
    ...shared,
    ...recording,
    rows: z.array(optionsOf({ ...start, error: z.object({ code: text, message: text }) })),
    concurrency: count,
    onRow: callback,
  }),
  readRows: z.extend(optionsOf(tableOptions), { file: z.object({ name: text, arrayBuffer: callback }) }),
  evaluate: optionsOf({
    ...storeless,
    ...tableOptions,
    rows: z.union([z.array(record), z.instanceof(Blob)]),
    checks: z.array(record),
    stubs: z.array(record),
    variants: z.array(z.extend(variant, { name: text })).check(z.minLength(1)),
    repeats: count,
    concurrency: count,
    maxCost: dollars,
    prices: z.array(z.strictObject({ name: text, input: dollars, output: dollars, cachedInput: z.optional(dollars) })),
    approve: z.array(text),
    reuse: z.unknown(),
    onProgress: callback,
  }),
  createHandler: optionsOf({
    ...shared,
    signal: z.never(),
    token: text,
    public: z.boolean(),
    allowOrigins: z.array(text),
    allowPrivate: z.array(text),
    limits: z.record(text, z.number()),
    log: callback,
    otlp: z.strictObject({ url: text, headers: z.optional(z.record(text, text)) }),
    addressOf: callback,
  }),
  runTests: optionsOf({ ...shared, live: z.boolean() }),
};

const approval = z.strictObject({ approved: z.boolean(), arguments: z.optional(record), reason: z.optional(text) });

/** An error names the place and never the value, which may be a key. */
export function checkOptions(call: keyof typeof schemas, options: unknown): void {
  const issue = schemas[call].safeParse(options).error?.issues[0];
  if (!issue) return;
  const unknown = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const place = describePlace([...(issue.path as Path), ...unknown]);
  throw new FlowError((unknown.length > 0 ? errors.unknownOption : errors.badOption)({ call, place }));
}

export function isApproval(answer: unknown): answer is Approval {
  return approval.safeParse(answer).success;
}

/** An answer that is not understood ends the run: a model that was told of it would only apologise. */
export function toApproval(answer: boolean | Approval): Approval {
  if (typeof answer === 'boolean') return { approved: answer };
  if (!isApproval(answer)) throw fatalError(errors.badApproval());
  return answer;
}
