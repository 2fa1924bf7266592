import { cached } from '../cached.ts';
import type { Plan, PlanNode } from '../flow/plan.ts';
import { isReference, type Part } from '../references/parse.ts';
import { peek, resolveParts } from '../references/resolve.ts';
import type { Progress } from './host.ts';
import type { NodeContext } from './kind.ts';

/** An ending node's text, and the place in it of the first reference to what a node streams. */
type Quote = { ending: PlanNode; parts: Part[]; place: number };

/** Each draft repeats all that comes before it, so a text of thousands of parts would take quadratic time. */
const draftedParts = 100;

const quotesByPlan = new WeakMap<Plan, Map<PlanNode, Quote[]>>();

/**
 * Lets the ending nodes that quote a node's text show it while it forms. Only those that are sure to run
 * if the node succeeds: text on its way to a Condition may be meant for nobody's eyes.
 */
export function streamDrafts(context: NodeContext): ((progress: Progress) => void) | undefined {
  const { plan, planNode, span } = context;
  const quotes = cached(quotesByPlan, plan, () => findQuotes(plan)).get(planNode) ?? [];
  const unsure = findUnsure(planNode, new Set(quotes.map(({ ending }) => ending)));
  const isKnown = (part: Part): boolean =>
    typeof part === 'string' || (isReference(part) && peek(part, context) !== undefined);
  const drafts = quotes.flatMap(({ ending, parts, place }) => {
    const before = parts.slice(0, place);
    if (unsure.has(ending) || !before.every(isKnown)) return [];
    return { nodeId: ending.node.id, prefix: resolveParts(before, context) };
  });
  if (drafts.length === 0) return undefined;

  let started = false;
  return (progress) => {
    if (progress.type === 'text') {
      for (const { nodeId, prefix } of drafts) {
        span.emit({ type: 'draft', nodeId, text: started ? progress.text : prefix + progress.text, append: started });
      }
      started = true;
    } else if (progress.type === 'reset' && started) {
      for (const { nodeId } of drafts) span.emit({ type: 'draft', nodeId, text: '', append: false });
      started = false;
    }
  };
}

/** By the node quoted. An ending has one draft, so only its first such input counts: two would mix their text. */
function findQuotes(plan: Plan): Map<PlanNode, Quote[]> {
  const sourceOf = (part: Part): PlanNode | undefined => {
    if (!isReference(part) || part.path.length !== 1) return undefined;
    const source = plan.nodeOf(part);
    return part.path[0] === source?.kind?.streams ? source : undefined;
  };
  const bySource = new Map<PlanNode, Quote[]>();
  for (const ending of plan.endingNodes) {
    const texts = ending.inputs.map(([, { tree }]) => (tree.type === 'text' ? tree.parts : []));
    const parts = texts.find((candidate) => candidate.some(sourceOf)) ?? [];
    for (const [place, part] of parts.slice(0, draftedParts).entries()) {
      const source = sourceOf(part);
      if (!source) continue;
      const quotes = cached(bySource, source, () => []);
      if (quotes.at(-1)?.ending !== ending) quotes.push({ ending, parts, place });
    }
  }
  return bySource;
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
