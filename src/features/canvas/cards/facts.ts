import type { Status } from '../../../core/engine/events.ts';
import type { SpanRecord } from '../../../core/engine/trace.ts';
import type { Failure } from '../../../core/failure.ts';
import { offeredPorts } from '../../../core/flow/edits/ports.ts';
import { isUnknown, isTool, setupOf, type Plan } from '../../../core/flow/plan.ts';
import type { Plans } from '../../../core/flow/plans.ts';
import { toText } from '../../../core/json.ts';
import type { Expression } from '../../../core/references/expression.ts';
import { formatTarget, parseText, isExpression } from '../../../core/references/parse.ts';
import type { Line } from '../../../nodes/view.ts';
import { views } from '../../../nodes/views.ts';

/** Plain text, or a reference. */
export type Piece = string | { pill: string; broken: boolean };

export interface CardFacts {
  lines: { label?: string; code?: boolean; pieces: Piece[] }[];
  /** Null for the port of ordinary edges. */
  ports: ({ name: string; pieces: Piece[] } | null)[];
  takesEdges: boolean;
  idle: boolean;
  isTool: boolean;
}

export type State = Status | 'running' | 'warned';

export interface RunFacts {
  state: State;
  ms?: number;
  progress?: SpanRecord['progress'];
  message?: Failure;
  reused?: boolean;
  port?: string;
}

const mostCharacters = 160;

/** With `brief`, a reference shows only its last part. */
function toPieces(text: string, plan: Plan, brief = false): Piece[] {
  let room = mostCharacters;
  return parseText(text.slice(0, 4 * mostCharacters)).parts.flatMap((part): Piece | [] => {
    if (room <= 0) return [];
    room -= typeof part === 'string' ? part.length : 16;
    if (typeof part === 'string') return part.slice(0, mostCharacters);
    if (isExpression(part))
      return { pill: expressionLabel(part, plan), broken: part.paths.some((path) => isUnknown(path, plan)) };
    const name = plan.nodeOf(part)?.node.name;
    const own = !part.byName && ['inputs', 'caller', 'credentials'].includes(part.root);
    const whole = formatTarget({ root: name ?? part.root, byName: false, path: part.path });
    return { pill: brief ? String(part.path.at(-1) ?? whole) : whole, broken: !name && !own };
  });
}

/** The code with nodes by name, as the pills of references have them. */
function expressionLabel({ source, start, paths }: Expression, plan: Plan): string {
  const label = paths.reduceRight((text, path) => {
    const root = plan.nodeOf(path)?.node.name;
    if (!root) return text;
    return (
      text.slice(0, path.start - start) + formatTarget({ ...path, root, byName: false }) + text.slice(path.end - start)
    );
  }, source);
  return label.slice(2, -2).trim().replace(/\s+/g, ' ').slice(0, mostCharacters);
}

export function cardFacts({ main, findPlan }: Plans, id: string): CardFacts | undefined {
  const planNode = main.byId.get(id);
  if (!planNode) return undefined;
  const { node, kind, active, incoming } = planNode;
  const view = views.get(node.kind);
  const inputs = (): Line[] => Object.entries(node.inputs).map(([label, value]) => ({ label, value }));
  const lines = (view?.lines?.(setupOf(planNode, findPlan)) ?? inputs()).flatMap(({ value, ...line }) => {
    const text = toText(value);
    return text ? { ...line, pieces: line.code ? [text.slice(0, mostCharacters)] : toPieces(text, main) } : [];
  });
  return {
    lines,
    ports: offeredPorts(planNode).map((name) =>
      name === undefined ? null : { name, pieces: toPieces(view?.describePort?.(node, name) ?? '', main, true) },
    ),
    takesEdges: incoming.length > 0 || !(kind?.trigger || kind?.inert),
    idle: !active && !kind?.inert,
    isTool: isTool(planNode),
  };
}

export function stateOf({ ending, warnings }: SpanRecord): State {
  return ending?.status === 'succeeded' && warnings.length > 0 ? 'warned' : (ending?.status ?? 'running');
}

export function runFacts(span: SpanRecord | undefined): RunFacts | undefined {
  if (!span) return undefined;
  const { ending, startedAt, endedAt, progress, warnings } = span;
  const timed = endedAt !== undefined && !ending?.reused && !ending?.given && ending?.status !== 'skipped';
  const message = ending?.status === 'failed' ? ending.error : warnings[0];
  return {
    state: stateOf(span),
    ms: timed ? endedAt - startedAt : undefined,
    progress,
    message,
    reused: ending?.reused,
    port: ending?.port,
  };
}
