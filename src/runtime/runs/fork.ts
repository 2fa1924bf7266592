import type { SpanRecord } from '../../core/engine/trace.ts';
import type { FlowFile, FlowNode } from '../../core/flow/types.ts';
import type { Json } from '../../core/json.ts';
import { planFork } from '../recording/reuse-plan.ts';
import { inherit, type RunStore } from './family.ts';
import type { RunRequest } from './request.ts';
import { stillPinned, type Pins } from './rerun.ts';
import type { RunData } from './run-data.ts';

/** The moment before an agent asks its model for the given iteration. */
export interface ForkPoint {
  agent: SpanRecord;
  iteration: number;
  /** The calls of the iteration before, whose results the model is about to read. */
  calls: SpanRecord[];
}

export type AgentSettings = Partial<Record<'systemPrompt' | 'connection' | 'model', string>>;

/** At an iteration, before it. At a tool call, after its iteration. At an agent, its beginning. */
export function forkPointAt({ trace: { spans } }: RunData, span: SpanRecord): ForkPoint | undefined {
  const parentOf = ({ parent }: SpanRecord): SpanRecord => spans.get(parent!)!;
  const { role } = span.subject;
  const round = role === 'tool' ? parentOf(span) : role === 'iteration' ? span : spans.get(span.children[0] ?? '');
  if (round?.subject.role !== 'iteration') return undefined;
  const agent = parentOf(round);
  const iteration = Number(round.subject.name) + Number(role === 'tool');
  const calls = (spans.get(`${agent.key}/${iteration - 1}`)?.children ?? []).map((key) => spans.get(key)!);
  return { agent, iteration, calls: calls.filter(({ subject }) => subject.nodeId) };
}

/** A span's node, as it was in that run. */
export function nodeBehind({ flows }: FlowFile, { subject, inMain }: SpanRecord): FlowNode {
  const candidates = inMain ? [flows[0]] : flows.filter(({ id, published }) => published && id === subject.flowId);
  return candidates.flatMap(({ nodes }) => nodes).find(({ id }) => id === subject.nodeId)!;
}

export function withSettings({ config }: FlowNode, settings: AgentSettings): FlowNode['config'] {
  const entries = Object.entries<Json | undefined>({ ...config, ...settings });
  return Object.fromEntries(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined));
}

/** The flow as it was, with the agent's settings changed. */
export function forkedFile(file: FlowFile, { agent }: ForkPoint, settings: AgentSettings): FlowFile {
  const original = nodeBehind(file, agent);
  const edited = { ...original, config: withSettings(original, settings) };
  const flows = file.flows.map((flow) => ({
    ...flow,
    nodes: flow.nodes.map((node) => (node === original ? edited : node)),
  }));
  return { ...file, flows: flows as FlowFile['flows'] };
}

/** `results` are the edited outputs of the tools called just before the fork, by span. */
export async function requestFork(
  store: RunStore,
  base: RunData,
  { agent, iteration }: ForkPoint,
  results: ReadonlyMap<string, Json>,
  pins: Pins,
): Promise<RunRequest> {
  const { recording, trace } = base;
  const { known = [], ...reuse } = planFork({ ...recording, trace }, agent.key, iteration, results);
  return {
    way: 'fork',
    start: recording.start,
    ...(await inherit(store, [base])),
    ...reuse,
    known: new Map([...stillPinned(base, pins), ...known]),
    only: recording.only && new Set(recording.only),
  };
}
