import { sameButRedacted } from '../../adapters/secrets/records.ts';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { mapNodes } from '../../core/flow/restore.ts';
import type { FlowFile, FlowNode } from '../../core/flow/types.ts';
import { isObject, type Json } from '../../core/json.ts';
import { kinds } from '../../nodes/kinds.ts';
import { bySpan, planFork, type Known } from '../recording/reuse-plan.ts';
import { inherit, type RunStore } from './family.ts';
import type { RunRequest } from './request.ts';
import type { Pins } from './rerun.ts';
import type { RunData } from './run-data.ts';

/** The moment before an agent asks its model for the given iteration. */
export interface ForkPoint {
  agent: SpanRecord;
  iteration: number;
  /** The calls of the iteration before, whose results the model is about to read. */
  calls: SpanRecord[];
}

/** By their keys in the agent's `config`: its prompts, connection and model. */
export type AgentSettings = Record<string, string | undefined>;

/** At an iteration, before it. At a tool call, after its iteration. At an agent, its beginning. */
export function forkPointAt({ trace }: RunData, span: SpanRecord): ForkPoint | undefined {
  const { spans } = trace;
  const parentOf = ({ parent, key }: SpanRecord): SpanRecord => trace.span(parent ?? key);
  const { role } = span.subject;
  const round = role === 'tool' ? parentOf(span) : role === 'iteration' ? span : spans.get(span.children[0] ?? '');
  if (round?.subject.role !== 'iteration') return undefined;
  const agent = parentOf(round);
  const iteration = Number(round.subject.name) + Number(role === 'tool');
  const calls = (spans.get(`${agent.key}/${iteration - 1}`)?.children ?? []).map((key) => trace.span(key));
  return { agent, iteration, calls: calls.filter(({ subject }) => subject.nodeId) };
}

/** A span's node, as it was in that run. */
export function nodeBehind(file: FlowFile, { subject, inMain }: SpanRecord): FlowNode {
  return findNode(file, subject.nodeId, inMain ? undefined : subject.flowId)!;
}

function findNode({ flows }: FlowFile, nodeId?: string, subflowId?: string): FlowNode | undefined {
  const candidates = subflowId ? flows.filter(({ id, published }) => published && id === subflowId) : [flows[0]];
  return candidates.flatMap(({ nodes }) => nodes).find(({ id }) => id === nodeId);
}

export function withSettings({ config }: FlowNode, settings: Partial<FlowNode['config']>): FlowNode['config'] {
  const entries = Object.entries({ ...config, ...settings });
  return Object.fromEntries(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined));
}

/** The flow as it was, with the agent's settings changed. */
export function forkedFile(file: FlowFile, { agent }: ForkPoint, settings: AgentSettings): FlowFile {
  const original = nodeBehind(file, agent);
  return mapNodes(file, (node) => (node === original ? { ...node, config: withSettings(node, settings) } : node));
}

/** `file` with the settings that `base` was forked with, except those that have been edited in `file` since. */
export function keepingForks(file: FlowFile, base: RunData | undefined): FlowFile {
  if (!base?.recording.forked) return file;
  return base.recording.forked.reduce((current, { subflowId, nodeId, key, was }) => {
    const [open, forked] = [current, base.file].map((each) => findNode(each, nodeId, subflowId));
    if (!open || !forked || !sameButRedacted(was, open.config[key])) return current;
    const config = withSettings(open, { [key]: forked.config[key] });
    return mapNodes(current, (node) => (node === open ? { ...node, config } : node));
  }, file);
}

export interface ForkEdits {
  settings: AgentSettings;
  /** What the model is to read from the tools called just before the fork, by span. */
  results: ReadonlyMap<string, Json>;
}

export async function requestFork(
  store: RunStore,
  base: RunData,
  { agent, iteration, calls }: ForkPoint,
  { settings, results }: ForkEdits,
  pins: Pins,
): Promise<RunRequest> {
  const { start, lostSecret, known: given = [], forked = [] } = base.recording;
  const { known = [], ...reuse } = planFork(base, agent.key, iteration);
  const pinned = bySpan(pins);
  const edited = calls.flatMap(({ key, subject, ending }): Known => {
    const result = results.get(key);
    const earlier = ending?.status === 'succeeded' && isObject(ending.output) ? ending.output : {};
    return result === undefined ? [] : [[key, kinds.get(subject.kind ?? '')?.fromModel?.(result, earlier) ?? result]];
  });
  const { id: nodeId, config } = nodeBehind(base.file, agent);
  const subflowId = agent.inMain ? undefined : agent.subject.flowId;
  return {
    way: 'fork',
    start,
    lostSecret,
    forked: [...forked, ...Object.keys(settings).map((key) => ({ subflowId, nodeId, key, was: config[key] }))],
    ...(await inherit(store, [base])),
    ...reuse,
    known: new Map([...given.filter(([span]) => pinned.has(span)), ...known, ...edited]),
  };
}
