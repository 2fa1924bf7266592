import { tryParseJson, type Json, type JsonObject } from '../json.ts';
import { conform } from './validate.ts';

export function describeSchema(schema: JsonObject): string {
  return `Give your final answer as JSON and nothing else. It must fit this JSON Schema:\n${JSON.stringify(schema)}`;
}

export function askForRepair(faults: string): string {
  return `That answer does not fit the JSON Schema. ${faults}\nAnswer again with only the corrected JSON.`;
}

export async function readStructured(answer: string, schema: JsonObject): Promise<{ value: Json; faults: string }> {
  const value = candidates(answer)
    .map(tryParseJson)
    .find((parsed) => parsed !== undefined);
  return value === undefined ? { value: null, faults: 'It is not valid JSON.' } : conform(value, schema);
}

/** Cuts at the outermost marks only, so that a fence inside a JSON string survives. */
function candidates(answer: string): string[] {
  const fence = /```(?:json\w*)?/i.exec(answer);
  const fenced = fence ? answer.slice(fence.index + fence[0].length, answer.lastIndexOf('```')) : '';
  const open = answer.search(/[{[]/);
  const close = answer.lastIndexOf(answer[open] === '[' ? ']' : '}');
  return [answer, fenced, answer.slice(open, close + 1)];
}
