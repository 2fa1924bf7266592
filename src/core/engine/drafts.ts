import { reach } from '../flow/graph.ts';
import type { PlanNode } from '../flow/plan.ts';
import type { Part } from '../references/parse.ts';
import { peek, resolveParts } from '../references/resolve.ts';
import type { Progress } from './host.ts';
import type { NodeContext } from './kind.ts';

/**
 * Lets the ending nodes that quote a node's text show it while it forms. Only those that are sure to run
 * if the node succeeds: text on its way to a Condition may be meant for nobody's eyes.
 */
export function streamDrafts(context: NodeContext): ((progress: Progress) => void) | undefined {
  const { plan, planNode, span } = context;
  const quotes = (part: Part): boolean =>
    typeof part !== 'string' &&
    plan.nodeOf(part) === planNode &&
    part.path.length === 1 &&
    part.path[0] === planNode.kind?.streams;

  const drafts = plan.endingNodes.flatMap((ending) => {
    const texts = ending.inputs.map(([, { tree }]) => (tree.type === 'text' ? tree.parts : []));
    const parts = texts.find((candidate) => candidate.some(quotes));
    if (!parts || !reach([planNode], surelyNext).has(ending)) return [];
    const before = parts.slice(0, parts.findIndex(quotes));
    if (before.some((part) => typeof part !== 'string' && peek(part, context) === undefined)) return [];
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

function surelyNext({ outgoing }: PlanNode): PlanNode[] {
  const sure = outgoing.filter(
    ({ port, to }) => port === undefined && (to.node.join !== 'all' || to.incoming.length === 1),
  );
  return sure.map(({ to }) => to);
}
