import { modelResult } from '../engine/kind.ts';
import { isGroup } from '../flow/groups.ts';
import type { PlanNode } from '../flow/plan.ts';
import { isObject, own, sameJson, type Json, type JsonObject } from '../json.ts';

/**
 * What a model gets from a tool's output. Each member or body inside it gives what it would as a tool itself, so that
 * a group or a loop around an HTTP node does not show the model the response's headers.
 */
export function toolResult(tool: PlanNode, output: Json): Json {
  if (!isObject(output)) return output;
  if (isGroup(tool)) return mapParts(output, (part, id) => memberResult(tool, id, part, output));
  const [body] = tool.uses;
  if (!body || tool.kind?.uses !== 'body') return modelResult(tool.kind, output);
  return mapParts(output, (part, name) => {
    if (tool.kind?.handsOn?.(tool.config, [name])?.from !== 'body') return part;
    return Array.isArray(part) ? part.map((item) => toolResult(body, item)) : toolResult(body, part);
  });
}

function memberResult(group: PlanNode, id: string, output: Json, outputs: JsonObject): Json {
  const member = group.uses.find(({ node }) => node.id === id);
  if (!member?.kind?.merging) return member ? toolResult(member, output) : output;
  // A merging member holds the outputs of those before it, alone or in a list or an object.
  const shorten = (value: Json): Json => {
    const source = member.incoming.find(({ from }) => sameJson(own(outputs, from.node.id), value))?.from;
    if (source) return memberResult(group, source.node.id, value, outputs);
    return Array.isArray(value) ? value.map(shorten) : isObject(value) ? mapParts(value, shorten) : value;
  };
  return isObject(output) ? mapParts(output, shorten) : output;
}

function mapParts(object: JsonObject, change: (part: Json, key: string) => Json): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, part]) => [key, change(part, key)]));
}
