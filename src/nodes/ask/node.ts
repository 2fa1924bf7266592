import * as z from 'zod/mini';
import type { Question } from '../../core/engine/host.ts';
import { defineKind } from '../../core/engine/kind.ts';
import { FlowError, toFailure } from '../../core/failure.ts';
import { bindFields, defaultFiles, fieldFindings, fieldList } from '../../core/flow/fields.ts';
import type { Field } from '../../core/flow/types.ts';
import { excerpt, isObject, toText, type Json, type JsonObject } from '../../core/json.ts';
import { errors } from './errors.ts';

export const defaultFields = (): Field[] => [{ name: 'answer', type: 'text', required: true }];

export const ask = defineKind({
  kind: 'ask',
  config: z.object({ fields: z._default(fieldList, defaultFields) }),
  asks: true,
  inputs: () => [{ name: 'question', type: 'text', required: true, description: 'What to ask the person' }],
  outputs: ({ config }) => config.fields,
  problems: ({ config, node }) => fieldFindings(config.fields, node.name),
  async run({ config, inputs, node, span, files }) {
    files.admit(defaultFiles(config.fields));
    const question: Question = { question: toText(inputs.question), fields: structuredClone(config.fields) };
    if (!question.question.trim()) throw new FlowError(errors.noQuestion());
    for (let asked = question; ;) {
      const answer = await span.perform('ask', asked);
      try {
        return bindAnswer(config.fields, answer, node.name);
      } catch (error) {
        asked = { ...question, problem: toFailure(error) };
      }
    }
  },
});

export function bindAnswer(fields: readonly Field[], answer: Json, owner: string): JsonObject {
  const names = fields.map(({ name }) => name);
  const listed = names.join(', ') || '—';
  if (!isObject(answer)) throw new FlowError(errors.notFields({ fields: listed, value: excerpt(answer) }));
  const unknown = Object.keys(answer).find((name) => !names.includes(name));
  if (unknown !== undefined) throw new FlowError(errors.unknownField({ name: unknown, fields: listed }));
  return bindFields(fields, answer, owner);
}
