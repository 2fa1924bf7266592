import type { Span } from '../engine/span.ts';
import type { Failure } from '../failure.ts';
import { tryParseJson, type JsonObject } from '../json.ts';
import { conform, type Conformed } from './conform.ts';
import { errors } from './errors.ts';

export function describeSchema(schema: JsonObject): string {
  return `Give your final answer as JSON and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
}

export function askForRepair(faults: Failure): string {
  return `That answer does not fit the JSON Schema. ${faults.message}\nAnswer again with only the corrected JSON.`;
}

export async function readStructured(answer: string, schema: JsonObject, span: Span): Promise<Conformed> {
  for (const written of candidates(answer)) {
    const value = tryParseJson(written);
    if (value !== undefined) return conform(value, schema, span, { written });
  }
  return { value: null, integers: [], faults: errors.notJson() };
}

/** Cuts at the outermost marks only, so that a fence inside a JSON string survives. */
function candidates(answer: string): string[] {
  const fence = /```(?:json\w*)?/i.exec(answer);
  const fenced = fence ? answer.slice(fence.index + fence[0].length, answer.lastIndexOf('```')) : '';
  const open = answer.search(/[{[]/);
  const close = answer.lastIndexOf(answer[open] === '[' ? ']' : '}');
  return [answer, fenced, answer.slice(open, close + 1)];
}
