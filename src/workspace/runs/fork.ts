import { planFork } from '../../runtime/recording/reuse-plan.ts';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { Program } from '../../core/flow/program.ts';
import type { FlowFile, FlowNode } from '../../core/flow/types.ts';
import type { Json } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
import { showDrawer } from '../view.ts';
import { executeAgain, stillPinned } from './again.ts';
import { guarded } from './execute.ts';
import { inherit } from './family.ts';
import type { PageRun } from './store.ts';

/** The moment before an agent asks its model for the given iteration. */
export interface ForkPoint {
  agent: SpanRecord;
  iteration: number;
  /** The calls of the iteration before, whose results the model is about to read. */
  calls: SpanRecord[];
}

export type AgentSettings = Partial<Record<'systemPrompt' | 'connection' | 'model', string>>;

/** At an iteration, before it. At a tool call, after its iteration. At an agent, its beginning. */
export function forkPointAt({ trace: { spans } }: PageRun, span: SpanRecord): ForkPoint | undefined {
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

/** Runs the flow as it was, with the agent's settings changed. `results` are tools' outputs, by span. */
export async function runFork(
  base: PageRun,
  { agent, iteration }: ForkPoint,
  settings: AgentSettings,
  results: ReadonlyMap<string, Json>,
): Promise<void> {
  const { file, recording, trace } = base;
  const original = nodeBehind(file, agent);
  const edited = { ...original, config: withSettings(original, settings) };
  const flows = file.flows.map((flow) => ({
    ...flow,
    nodes: flow.nodes.map((node) => (node === original ? edited : node)),
  }));
  const { known, ...reuse } = planFork({ ...recording, trace }, agent.key, iteration, results);
  const plan = {
    ...reuse,
    known: new Map([...(await stillPinned(base)), ...known!]),
    only: recording.only && new Set(recording.only),
  };
  await executeAgain(base, new Program({ ...file, flows: flows as FlowFile['flows'] }, kinds), {
    way: 'fork',
    start: recording.start,
    ...guarded(await inherit([base]), plan),
    onStart: () => showDrawer('trace'),
  });
}
