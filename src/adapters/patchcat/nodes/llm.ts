import { propertiesOf } from '../../../core/flow/json-schema.ts';
import { schemaFindings } from '../../../core/flow/problems/schema.ts';
import { isObject, type Json, type JsonObject, listOf, objectOf } from '../../../core/json.ts';
import { errors } from '../errors.ts';
import { numberOf, asText } from '../source.ts';
import type { Converted, Step } from '../step.ts';
import { at, maybe, type View } from '../view.ts';

/** The first of `names` that may be text, else all effective inputs, which the node sends as JSON. */
export function promptOf(step: Step, names: string[]): Json {
  const { inputs } = step.node;
  // A node made in PatchCat's editor has no inputs, and lives on what a chat gives it.
  const bare = Object.keys(inputs).length === 0;
  const usable = names.filter(
    (name) => !Object.hasOwn(inputs, name) || (typeof inputs[name] === 'string' && inputs[name].trim()),
  );
  const onlyMessage = bare && step.stage && step.scope.given.length + step.scope.offered.length === 0;
  const name = onlyMessage ? 'query' : step.find(usable, bare);
  if (!name) return step.inputs(() => bare);
  const prompt = step.input(name);
  // A node that is meant as a tool also runs as a step, without its arguments. An empty prompt would fail the run.
  return step.stage && typeof prompt === 'string'
    ? prompt.replace(/^(\{\{[^{}]* \?\? )""\}\}$/, '$1"(empty)"}}')
    : prompt;
}

export function modelSettings(step: Step): Record<string, unknown> {
  const model = step.text('model');
  if (model) step.note(errors.model({ model }));
  return {
    systemPrompt: step.text('systemPrompt') ? step.verbatim('systemPrompt') : undefined,
    model: model || undefined,
    temperature: numberOf(step.node.config.temperature, 0, 2) ?? 0.7,
  };
}

export function modelOutputs(step: Step): Record<string, View> {
  const tokens = (name: string): View => maybe('usage', `${name}_tokens`);
  return {
    response: at('response'),
    usage: { fields: { prompt: tokens('prompt'), completion: tokens('completion'), total: tokens('total') } },
    model: { value: step.text('model') },
  };
}

export function convertLlm(step: Step): Converted {
  const written = schemaOf(step.node.config);
  const outputSchema = written && soundSchema(step, step.node.label, written);
  const inputs = { prompt: promptOf(step, ['prompt', 'promptText', 'template']) };
  const body = { kind: 'llm', inputs, config: { ...modelSettings(step), outputSchema } };
  const fields = { ...modelOutputs(step), reasoning: maybe('reasoning'), finishReason: { value: 'stop' } };
  if (!outputSchema) return { body, view: { fields } };
  step.drop('modelRouting');
  const handlesFailure = ['_validationFailed', 'fallbackReason', 'errors'].some(
    (name) => step.conversion.isUsed(step.node, name) && !objectOf(outputSchema.properties)[name],
  );
  if (!handlesFailure) {
    step.note(errors.structured());
    return { body, view: { fields: { ...fields, parsed: at('data') }, rest: ['data'] } };
  }
  const failure = {
    _validationFailed: { script: 'output.error && true' },
    fallbackReason: maybe('error', 'message'),
    errors: { script: 'output.error ? [output.error.message] : output.data.errors' },
  };
  const parts = { ...fields, ...failure, response: maybe('response'), parsed: maybe('data') };
  return { body: { ...body, onError: 'continueRegularOutput' }, view: { fields: parts, rest: ['data'] } };
}

/** PatchCat never checks a schema, so a flow that ran there may hold one that would keep it from running here. */
export function soundSchema(step: Step, name: string, schema: JsonObject): JsonObject {
  const [finding] = schemaFindings(schema, []);
  if (!finding) return schema;
  step.note(errors.badSchema({ name, cause: finding.failure.values.cause! }));
  const properties = Object.entries(propertiesOf(schema)).map(([key, property]) => {
    const description = asText(objectOf(property).description);
    return [key, description ? { description } : {}];
  });
  return { type: 'object', properties: Object.fromEntries(properties) as JsonObject };
}

function schemaOf(config: JsonObject): JsonObject | undefined {
  const { fields } = objectOf(config.zodSchemaConfig ?? config.zodSchema ?? config.schema);
  if (Object.keys(objectOf(fields)).length > 0) return objectSchema(fields);
  const format = objectOf(config.responseFormat);
  const { schema } = objectOf(format.jsonSchema);
  if (isObject(schema)) return schema;
  return asText(format.type ?? config.responseFormat).startsWith('json_') ? { type: 'object' } : undefined;
}

function objectSchema(fields: Json | undefined): JsonObject {
  const entries = Object.entries(objectOf(fields));
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, field]) => [name, fieldSchema(objectOf(field))])),
    required: entries.filter(([, field]) => objectOf(field).required !== false).map(([name]) => name),
  };
}

function fieldSchema(field: JsonObject): JsonObject {
  const { type, description, min, max, minLength = min, maxLength = max, items, properties } = field;
  const bounds = (given: Record<string, Json | undefined>): JsonObject =>
    Object.fromEntries(Object.entries(given).filter(([, bound]) => typeof bound === 'number')) as JsonObject;
  const schema: JsonObject = asText(description) ? { description: asText(description) } : {};
  if (listOf(field.enum).length > 0) schema.enum = listOf(field.enum);
  if (type === 'number') return { type, ...schema, ...bounds({ minimum: min, maximum: max }) };
  if (type === 'boolean') return { type, ...schema };
  if (type === 'object') return { ...(properties ? objectSchema(properties) : { type }), ...schema };
  if (type !== 'array') return { type: 'string', ...schema, ...bounds({ minLength, maxLength }) };
  const item = isObject(items) ? fieldSchema(items) : {};
  return { type, ...schema, items: item, ...bounds({ minItems: minLength, maxItems: maxLength }) };
}
