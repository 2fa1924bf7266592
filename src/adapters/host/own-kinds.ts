import * as z from 'zod/mini';
import type { EffectName } from '../../core/engine/host.ts';
import type { Kinds, NodeContext, NodeKind } from '../../core/engine/kind.ts';
import { toJson } from '../../core/engine/start.ts';
import { FlowError } from '../../core/failure.ts';
import { bindField } from '../../core/flow/fields.ts';
import { own, type Json, type JsonObject } from '../../core/json.ts';
import { Template } from '../../core/references/template.ts';
import { errors } from './errors.ts';

const [text, number, list, object] = [z.string(), z.number(), z.array(z.unknown()), z.looseObject({})];
const server = { url: text, timeoutMs: number };

/** The parts that each effect cannot do without. */
const requests: Record<EffectName, Record<string, z.ZodMiniType>> = {
  model: { system: text, messages: list, tools: list },
  http: { ...server, method: text, headers: object, body: z.optional(text) },
  code: { code: text, inputs: object, timeoutMs: number },
  knowledge: { knowledgeBaseId: text, query: text, topK: number },
  document: { file: object },
  mcpTools: server,
  mcpCall: { ...server, name: text, arguments: object },
  approve: { tool: text, arguments: object, inputs: object },
  state: { scope: text },
  ask: { question: text, fields: list },
  moment: {},
};

/** The built-in kinds and a program's own. The engine trusts a kind to keep to its types, so these are held to them. */
export function withOwnKinds(builtIn: Kinds, added: readonly NodeKind[] = []): Kinds {
  const known = new Map(builtIn);
  for (const kind of added) {
    if (known.has(kind.kind)) throw new FlowError(errors.kindTaken({ kind: kind.kind }));
    if (!z.safeParse(kind.config, {}).success) throw new FlowError(errors.kindNeedsDefaults({ kind: kind.kind }));
    // Inherited and not copied, as a kind may be the instance of a class.
    known.set(kind.kind, Object.create(kind, { run: { value: (context: NodeContext) => runChecked(kind, context) } }));
  }
  return known;
}

function runChecked(kind: NodeKind, context: NodeContext): Json | Promise<Json> {
  context.inputs = typedInputs(kind, context);
  checkCalls(kind, context);
  const output: unknown = kind.run(context);
  const check = (value: unknown): Json => {
    if (value === undefined) throw new FlowError(errors.noOutput({ kind: kind.kind }));
    return toJson(value, ['output']);
  };
  // The query builders of database clients have a `then`, but are no Promise.
  const waits = typeof (output as Partial<PromiseLike<unknown>> | undefined)?.then === 'function';
  return waits ? Promise.resolve(output).then(check) : check(output);
}

/** Makes the context name a wrong call, which would otherwise end as a TypeError deep in the engine. */
function checkCalls({ kind }: NodeKind, context: NodeContext): void {
  const { span } = context;
  const [perform, resolve] = [span.perform.bind(span), context.resolve.bind(context)];
  span.perform = async (effect, request, ...rest) => {
    const parts = own(requests, effect);
    if (!parts)
      throw new FlowError(
        errors.unknownEffect({ kind, effect: String(effect), known: Object.keys(requests).join(', ') }),
      );
    const given = (request ?? {}) as Record<string, unknown>;
    const wrong = Object.entries(parts).flatMap(([key, shape]) => (z.safeParse(shape, given[key]).success ? [] : key));
    if (wrong.length > 0) throw new FlowError(errors.badEffect({ kind, effect, parts: wrong.join(', ') }));
    return perform(effect, request, ...rest);
  };
  // `context.text` goes through this too.
  context.resolve = (setting) => {
    if (!(setting instanceof Template)) throw new FlowError(errors.plainSetting({ kind }));
    return resolve(setting);
  };
}

/** Declared inputs are converted and defaulted like a subflow's fields. One that was left out stays out. */
function typedInputs(kind: NodeKind, context: NodeContext): JsonObject {
  const { inputs, node } = context;
  const bound = (kind.inputs?.(context) ?? []).flatMap(({ type, ...slot }): [string, Json][] => {
    const given = own(inputs, slot.name);
    if (!type || (given === undefined && slot.default === undefined)) return [];
    return [[slot.name, bindField({ ...slot, type }, given, node.name)]];
  });
  return { ...inputs, ...Object.fromEntries(bound) };
}
