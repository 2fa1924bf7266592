import { type Call, type NodeContext } from '../engine/kind.ts';
import { findRefusal } from '../engine/retry.ts';
import type { Span } from '../engine/span.ts';
import { FlowError, isFatal, toFailure, type Failure } from '../failure.ts';
import { mapFiles, type FileValue } from '../files/file.ts';
import { offeredToolNamer } from '../flow/edits/names.ts';
import { propertiesOf } from '../flow/json-schema.ts';
import { toolParameters } from '../flow/parameters.ts';
import type { RunnableNode } from '../flow/plan.ts';
import { isObject, toText, type Json, type JsonObject } from '../json.ts';
import { checkArguments, parseArguments, type Checked } from './conform.ts';
import { errors } from './errors.ts';
import type { NamedFiles } from './files.ts';
import type { LoopResult, StopReason } from './loop.ts';
import type { ToolCall, ToolSpec } from './message.ts';
import { toolResult } from './tool-result.ts';

export interface Tool {
  spec: ToolSpec;
  node: RunnableNode;
  /** The tool's own name, where the node offers several. */
  offered?: string;
}

/** An agent's tools, by the names that the model sees. */
export async function gatherTools(agent: NodeContext): Promise<Map<string, Tool>> {
  const { uses } = agent.planNode;
  const descriptions: string[] = [];
  const lists = await Promise.all(
    uses.map(async (node, index) => {
      if (node.kind.offers) return node.kind.offers(await agent.preview(node));
      if (node.toolDescription) descriptions[index] = (await agent.preview(node)).text(node.toolDescription);
      return undefined;
    }),
  );
  const nameOffer = offeredToolNamer(uses.flatMap(({ node }, index) => (lists[index] ? [] : (node.tool?.name ?? []))));
  const tools = uses.flatMap((node, index): Tool[] => {
    const offers = lists[index];
    if (offers)
      return offers.map((spec) => ({ node, offered: spec.name, spec: { ...spec, name: nameOffer(spec.name) } }));
    const { name } = node.node.tool ?? node.node;
    const description = descriptions[index] ?? '';
    return [{ node, spec: { name, description, parameters: toolParameters(node, agent.findPlan) } }];
  });
  return new Map(tools.map((tool) => [tool.spec.name, tool]));
}

/** An answer that a tool gave in its agent's place. */
export type Outcome = Pick<LoopResult, 'response' | 'stopReason'>;

/** What the model is told of a call. With `outcome`, the call succeeded and its result does not go to the model. */
export type Answered = { told: string; outcome?: Outcome; files?: FileValue[] };

/** Runs one of the model's calls. Throws only when the agent must fail. */
export async function answerCall(
  agent: NodeContext,
  { tools, files }: { tools: ReadonlyMap<string, Tool>; files: NamedFiles },
  call: ToolCall,
  under: Span,
  place: number,
  leading?: Pick<Call, 'draft' | 'transfer' | 'onBegin'>,
): Promise<Answered> {
  const tool = tools.get(call.name);
  const key = `${place}-${tool ? call.name : 'unknown'}`;
  let checked: Checked;
  try {
    if (!tool) throw new FlowError(errors.unknownTool({ tool: call.name, tools: [...tools.keys()].join(', ') || '—' }));
    checked = await checkArguments(parseArguments(call), tool.node, tool.spec.parameters, under, call.arguments, files);
  } catch (fault) {
    return refuseCall(agent, call, under, key, toFailure(fault));
  }

  // It comes first, as a long result is cut at its end.
  let note = '';
  const onEdit = (edited: JsonObject): void => {
    note = `The user changed the arguments of this call to ${JSON.stringify(edited)}.\n`;
  };
  const { node, offered } = tool;
  try {
    const output = await agent.callNode(node, { ...checked, ...leading, role: 'tool', under, key, offered, onEdit });
    const isAnswer = (node.node.tool?.result ?? 'model') !== 'model';
    const outcome = isAnswer ? outcomeOf(node, output) : undefined;
    const result = toolResult(node, output);
    const given = agent.files.heldIn(result).map((file) => files.add(file));
    if (given.length === 0) return { told: note + textOfResult(result), outcome };
    // The id would only cost tokens: a model passes a file by its name.
    const told = mapFiles(result, (file) => {
      const { id: _id, ...facts } = given.some(({ id }) => id === file.id) ? files.add(file) : file;
      return facts;
    });
    return { told: note + textOfResult(told), outcome, files: given };
  } catch (error) {
    return { told: note + describeError(tool, error, leading?.transfer?.taken) };
  }
}

/** The span of a call that no node answers. */
export function spanOfCall(agent: NodeContext, call: ToolCall, under: Span, key: string): Span {
  const span = under.child(key, { role: 'tool', name: call.name, flowId: agent.plan.flow.id });
  span.emit({ type: 'inputs', inputs: { arguments: call.arguments } });
  return span;
}

export function refuseCall(agent: NodeContext, call: ToolCall, under: Span, key: string, error: Failure): Answered {
  spanOfCall(agent, call, under, key).end({ status: 'skipped', error });
  return { told: `Error: ${error.message}` };
}

function outcomeOf(tool: RunnableNode, output: Json): Outcome {
  const { kind } = tool;
  const parts = isObject(output) ? output : undefined;
  const response = toText((parts && kind.asAnswer?.(parts)) ?? toolResult(tool, output));
  const stopReason = kind.uses === 'tools' ? (parts?.stopReason as StopReason | undefined) : undefined;
  return { response, stopReason: stopReason ?? 'answered' };
}

/** What the model is told of a failure. That of an agent which has the conversation is its caller's too. */
function describeError({ node, spec }: Tool, error: unknown, hasConversation = false): string {
  if (isFatal(error)) throw error;
  const cause = toFailure(error);
  const refusal = findRefusal(cause);
  if (refusal) return refusal.message;
  if (hasConversation) throw new FlowError(errors.speakerFailed({ agent: node.node.name, cause }));
  // A subflow's trigger may be stricter than the parameters were. That is still the model's mistake to mend.
  const { field } = cause.values;
  if (cause.code.startsWith('field.') && Object.hasOwn(propertiesOf(spec.parameters), field as string))
    return `Error: ${errors.invalidArguments({ faults: cause }).message}`;
  const onError = node.node.onError ?? node.kind.toolOnError ?? 'continueErrorOutput';
  if (onError === 'stopWorkflow') throw new FlowError(errors.toolFailed({ tool: spec.name, cause }));
  return onError === 'continueErrorOutput' ? `Error: ${cause.message}` : 'Error: the call failed.';
}

/** What a model gets from a tool's output. Never empty, which some providers refuse. */
export function resultText(tool: RunnableNode, output: Json): string {
  return textOfResult(toolResult(tool, output));
}

function textOfResult(result: Json): string {
  return toText(result) || (result === null ? 'null' : '""');
}

export function clipResult(result: string, limit: number): string {
  if (result.length <= limit) return result;
  // Providers refuse half of a surrogate pair.
  const kept = result.slice(0, limit).replace(/[\ud800-\udbff]$/, '');
  return `${kept}\n[Truncated: this is the first ${kept.length} of ${result.length} characters.]`;
}
