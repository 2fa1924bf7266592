import { modelResult, type Call, type NodeContext } from '../engine/kind.ts';
import { findRefusal } from '../engine/retry.ts';
import type { Span } from '../engine/span.ts';
import { FlowError, isFatal, toFailure } from '../failure.ts';
import { offeredToolNamer } from '../flow/edits/names.ts';
import { propertiesOf } from '../flow/json-schema.ts';
import { toolParameters } from '../flow/parameters.ts';
import type { RunnableNode } from '../flow/plan.ts';
import { toText, type Json, type JsonObject } from '../json.ts';
import { checkArguments, parseArguments, type Checked } from './conform.ts';
import { errors } from './errors.ts';
import type { ToolCall, ToolSpec } from './message.ts';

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

/** Runs one of the model's calls and returns what the model is told. Throws only when the agent must fail. */
export async function answerCall(
  agent: NodeContext,
  tools: ReadonlyMap<string, Tool>,
  call: ToolCall,
  under: Span,
  place: number,
): Promise<string> {
  const tool = tools.get(call.name);
  const key = `${place}-${tool ? call.name : 'unknown'}`;
  let checked: Checked;
  try {
    if (!tool) throw new FlowError(errors.unknownTool({ tool: call.name, tools: [...tools.keys()].join(', ') || '—' }));
    checked = await checkArguments(parseArguments(call), tool.node, tool.spec.parameters, under, call.arguments);
  } catch (fault) {
    const error = toFailure(fault);
    const span = under.child(key, { role: 'tool', name: call.name, flowId: agent.plan.flow.id });
    span.emit({ type: 'inputs', inputs: { arguments: call.arguments } });
    span.end({ status: 'skipped', error });
    return `Error: ${error.message}`;
  }

  // It comes first, as a long result is cut at its end.
  let note = '';
  const onEdit = (edited: JsonObject): void => {
    note = `The user changed the arguments of this call to ${JSON.stringify(edited)}.\n`;
  };
  const told = await runCall(agent, tool, { ...checked, role: 'tool', under, key, offered: tool.offered, onEdit });
  return note + told;
}

async function runCall(agent: NodeContext, { node, spec }: Tool, call: Call): Promise<string> {
  try {
    return resultText(node, await agent.callNode(node, call));
  } catch (error) {
    if (isFatal(error)) throw error;
    const cause = toFailure(error);
    const refusal = findRefusal(cause);
    if (refusal) return refusal.message;
    // A subflow's trigger may be stricter than the parameters were. That is still the model's mistake to mend.
    const { field } = cause.values;
    if (cause.code.startsWith('field.') && Object.hasOwn(propertiesOf(spec.parameters), field as string))
      return `Error: ${errors.invalidArguments({ faults: cause }).message}`;
    const onError = node.node.onError ?? node.kind.toolOnError ?? 'continueErrorOutput';
    if (onError === 'stopWorkflow') throw new FlowError(errors.toolFailed({ tool: spec.name, cause }));
    return onError === 'continueErrorOutput' ? `Error: ${cause.message}` : 'Error: the call failed.';
  }
}

/** What a model gets from a tool's output. Never empty, which some providers refuse. */
export function resultText({ kind }: RunnableNode, output: Json): string {
  return toText(modelResult(kind, output)) || (output === null ? 'null' : '""');
}

export function clipResult(result: string, limit: number): string {
  if (result.length <= limit) return result;
  // Providers refuse half of a surrogate pair.
  const kept = result.slice(0, limit).replace(/[\ud800-\udbff]$/, '');
  return `${kept}\n[Truncated: this is the first ${kept.length} of ${result.length} characters.]`;
}
