import { cached } from '../cached.ts';
import { groupsAround, isGroup } from '../flow/groups.ts';
import type { Plan, PlanNode } from '../flow/plan.ts';
import type { Path } from '../json.ts';
import { isReference, type Part } from '../references/parse.ts';
import { peek, resolveParts } from '../references/resolve.ts';
import type { Progress } from './host.ts';
import type { NodeContext } from './kind.ts';

/** Takes an answer as it forms. The text adds to what came before, or replaces it. */
export type Draft = (text: string, append: boolean) => void;

/** The draft that each output is part of, for a node or a subflow that has several. */
export type Drafts = (output: string) => Draft | undefined;

/** An input of an ending node, and the place in it of the first reference to an output that streams. */
type Quote = { ending: PlanNode; input: string; parts: Part[]; place: number; output: string };

/** Each draft repeats all that comes before it, so a text of thousands of parts would take quadratic time. */
const draftedParts = 100;

const quotesByPlan = new WeakMap<Plan, Map<PlanNode, Quote[]>>();

/**
 * Lets the ending nodes that quote a step's output show it while it forms. Only those that are sure to run
 * if the step succeeds: text on its way to a Condition may be meant for nobody's eyes.
 * In a subflow, `outer` takes the text on to the step that called it.
 */
export function draftOf(context: NodeContext, output: string, outer?: Drafts): Draft | undefined {
  const { plan, planNode, span } = context;
  const quotes = cached(quotesByPlan, plan, () => findQuotes(plan)).get(planNode) ?? [];
  const unsure = findUnsure(groupsAround(planNode).at(-1) ?? planNode, new Set(quotes.map(({ ending }) => ending)));
  const isKnown = (part: Part): boolean =>
    typeof part === 'string' || (isReference(part) && peek(part, context) !== undefined);
  const targets = new Map<string, { draft: Draft; prefix: string }>();
  for (const { ending, input, parts, place, output: quoted } of quotes) {
    const before = parts.slice(0, place);
    if (quoted !== output || unsure.has(ending) || !before.every(isKnown)) continue;
    const nodeId = ending.node.id;
    const draft: Draft | undefined = outer
      ? outer(input)
      : (text, append) => span.emit({ type: 'draft', nodeId, text, append });
    if (draft) targets.set(outer ? input : nodeId, { draft, prefix: resolveParts(before, context) });
  }
  if (targets.size === 0) return undefined;
  return (text, append) => {
    for (const { draft, prefix } of targets.values()) draft(append || !text ? text : prefix + text, append);
  };
}

/** Feeds a draft from one request to a model after another. */
export function feed(draft: Draft): (progress: Progress) => void {
  let started = false;
  return (progress) => {
    if (progress.type === 'text' && progress.text) {
      draft(progress.text, started);
      started = true;
    } else if (progress.type === 'reset' && started) {
      draft('', false);
      started = false;
    }
  };
}

/** By the node quoted. Each output of a subflow has a draft. Any other ending has one, as two would mix their text. */
function findQuotes(plan: Plan): Map<PlanNode, Quote[]> {
  const bySource = new Map<PlanNode, Quote[]>();
  for (const ending of plan.endingNodes) {
    const texts = ending.inputs.map(([input, { tree }]) => {
      const parts = tree.type === 'text' ? tree.parts : [];
      return parts.slice(0, draftedParts).flatMap((part, place) => {
        const found = isReference(part) && streamAt(plan.nodeOf(part), part.path);
        return found ? { ...found, ending, input, parts, place } : [];
      });
    });
    // A model's own text is likelier to stream than one of a subflow's outputs.
    const best =
      texts.find((text) => text.some(({ source }) => source.kind?.streams !== true)) ??
      texts.find((text) => text.length > 0);
    for (const { source, ...quote } of plan.startedBy === 'flow' ? texts.flat() : (best ?? [])) {
      const quotes = cached(bySource, source, () => []);
      const last = quotes.at(-1);
      if (last?.ending !== ending || last.input !== quote.input) quotes.push(quote);
    }
  }
  return bySource;
}

/** The node and the output that a path leads to, through any groups, if that output streams. */
function streamAt(
  source: PlanNode | undefined,
  [key, ...rest]: Path,
): { source: PlanNode; output: string } | undefined {
  if (!source || typeof key !== 'string') return undefined;
  if (isGroup(source))
    return streamAt(
      source.uses.find(({ node }) => node.id === key),
      rest,
    );
  const streams = source.kind?.streams;
  return rest.length === 0 && (streams === true || streams === key) ? { source, output: key } : undefined;
}

/** Those of the endings that a branch or an error port between them and `source` can skip. Stops at the last one found. */
function findUnsure(source: PlanNode, endings: Set<PlanNode>): Set<PlanNode> {
  const sure = new Set([source]);
  for (const from of sure) {
    endings.delete(from);
    if (endings.size === 0) break;
    if (from !== source && from.node.onError === 'continueErrorOutput') continue;
    for (const { port, to } of from.outgoing)
      if (port === undefined && (to.node.join !== 'all' || to.incoming.length === 1)) sure.add(to);
  }
  return endings;
}
