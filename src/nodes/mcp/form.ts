import { findFaults } from '../../core/agent/validate.ts';
import { declined, type FormAnswer, type Question, type ServerForm } from '../../core/engine/host.ts';
import { cancelled, type Span } from '../../core/engine/span.ts';
import { FlowError, toFailure } from '../../core/failure.ts';
import { propertiesOf, requiredOf } from '../../core/flow/json-schema.ts';
import type { Field, FieldType } from '../../core/flow/types.ts';
import { isObject, toText, type Json, type JsonObject } from '../../core/json.ts';
import { bindAnswer } from '../ask/node.ts';
import { errors } from './errors.ts';

const fieldTypes: Record<string, FieldType> = {
  number: 'number',
  integer: 'number',
  boolean: 'boolean',
  array: 'array',
};
/** What the protocol lets a form say of a value, apart from its choices and its wording. */
const rules = ['type', 'default', 'format', 'minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

/** Puts a server's form to a person, again and again until the answer fits it or they decline. */
export async function fillIn(
  span: Span,
  { from, message, schema: given }: ServerForm,
  now: boolean,
): Promise<FormAnswer> {
  const parts = Object.entries(propertiesOf(given)).map(([name, part]) => [name, plain(part, name)] as const);
  const schema = { type: 'object', properties: Object.fromEntries(parts), required: [...requiredOf(given)] };
  const fields = parts.map(([name, part]) => fieldOf(name, part, schema.required.includes(name)));
  const question: Question = { question: message, fields, from, schema, ...(now && { now }) };
  for (let asked = question; ;) {
    const answer = await span.perform('ask', asked).catch((error: unknown) => {
      // A call can outlast the try that made it, and the next try takes over its result.
      if (now && error === cancelled) return declined;
      throw error;
    });
    if (answer === declined) return { action: 'decline' };
    try {
      // A box that was emptied is no e-mail address or date, but one that is left out.
      const isLeftOut = (name: string, value: Json): boolean =>
        value === null || (value === '' && !schema.required.includes(name));
      const filled = Object.entries(bindAnswer(fields, answer, from)).filter(
        ([name, value]) => !isLeftOut(name, value),
      );
      const content = Object.fromEntries(filled);
      const [cause] = await findFaults(content, schema, span);
      if (cause) throw new FlowError(errors.misfit({ cause }));
      return { action: 'accept', content };
    } catch (error) {
      asked = { ...question, problem: toFailure(error) };
    }
  }
}

/** The protocol has three ways to list choices. Here they are all an `enum`, with their titles as `enumNames`. */
function plain(written: Json, name: string): JsonObject {
  const part = isObject(written) ? written : {};
  const choices = choicesOf(isObject(part.items) ? part.items : part);
  const listed: JsonObject = choices.length > 0 ? { enum: choices.map(({ value }) => value) } : {};
  if (choices.some(({ title }) => title)) listed.enumNames = choices.map(({ value, title }) => toText(title || value));
  const words = [part.title !== name && part.title, part.description];
  const description = words.flatMap((text) => (text && typeof text === 'string' ? text : [])).join(' · ');
  return {
    ...Object.fromEntries(Object.entries(part).filter(([key]) => rules.includes(key))),
    ...(part.type === 'array' ? { items: { type: 'string', ...listed } } : listed),
    ...(description && { description }),
  };
}

function choicesOf({ enum: values, enumNames, oneOf, anyOf }: JsonObject): { value: Json; title?: Json }[] {
  if (Array.isArray(values))
    return values.map((value, index) => ({ value, title: Array.isArray(enumNames) ? enumNames[index] : undefined }));
  return [oneOf, anyOf]
    .flat()
    .filter(isObject)
    .map((choice) => ({ value: choice.const ?? null, title: choice.title }));
}

/** A terminal asks from this, and takes a choice by its value, so the description says what each stands for. */
function fieldOf(name: string, part: JsonObject, required: boolean): Field {
  const choices = choicesOf(isObject(part.items) ? part.items : part);
  const titles = choices.flatMap(({ value, title }) => (title ? `${toText(value)}: ${toText(title)}` : []));
  const description = [toText(part.description), titles.join(', ')].filter(Boolean).join(' · ');
  return {
    name,
    type: fieldTypes[toText(part.type)] ?? 'text',
    required,
    ...(part.default !== undefined && { default: part.default }),
    ...(description && { description }),
    ...(Array.isArray(part.enum) && { options: part.enum }),
  };
}
