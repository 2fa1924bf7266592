import { latestHandoffTurn, memoryOf, type Conversation } from '../../core/agent/conversation.ts';
import { trimHistory } from '../../core/agent/history.ts';
import type { SpanRecord } from '../../core/engine/trace.ts';
import { reachableFrom } from '../../core/flow/graph.ts';
import type { Plan } from '../../core/flow/plan.ts';
import { isObject } from '../../core/json.ts';
import type { ModelConfig } from '../../nodes/llm/converse.ts';
import { chatKinds } from '../../nodes/starters.ts';

/*
 * Were each turn's run stored with the whole conversation, history would grow with the square of its length.
 * So a stored run keeps only the turns that can reach a request. The conversation itself has the rest.
 */

const droppedLength = 60;

/** The latest turns: as many as any node of the flow can come to see. */
export function turnsInReach(plan: Plan, conversation: Conversation): Conversation['turns'] {
  const { turns } = conversation;
  if (readsHistory(plan)) return turns;
  const counts = plan.nodes.flatMap((planNode) => {
    const { id } = planNode.node;
    const speakers = reachableFrom([planNode], ({ uses }) =>
      uses.filter(({ node }) => node.tool?.result === 'handoff'),
    );
    const recalls = speakers.size > 1 || (planNode.config as Partial<ModelConfig> | undefined)?.memory;
    const budget = Math.max(
      ...[...speakers].map(({ config }) => (config as Partial<ModelConfig> | undefined)?.historyTokens ?? 0),
    );
    const recalled = recalls ? memoryOf(conversation, id, false, () => undefined).turns : [];
    const handedAt = latestHandoffTurn(turns, id);
    return [
      trimHistory(recalled, budget).kept.filter(({ role }) => role === 'user').length,
      handedAt < 0 ? 0 : turns.length - handedAt,
    ];
  });
  // A saved test has no run of a failed turn, and takes what that set from the run after it.
  const failed = turns.slice(turns.findLastIndex(({ answer }) => answer !== null) + 1);
  if (failed.some(({ state }) => state)) counts.push(failed.length);
  // A tool can be handed the attachments of any turn.
  const firstAttached = turns.findIndex(({ files }) => files);
  if (firstAttached >= 0) counts.push(turns.length - firstAttached);
  return turns.slice(Math.max(0, turns.length - Math.max(0, ...counts)));
}

function readsHistory(plan: Plan): boolean {
  const [trigger] = plan.triggers;
  return plan.nodes.some(
    ({ kind, incoming, references }) =>
      (kind?.merging && incoming.some(({ from }) => from === trigger)) ||
      references.some(
        ({ reference }) =>
          plan.nodeOf(reference) === trigger &&
          [undefined, 'conversationHistory'].includes(reference.path[0] as string),
      ),
  );
}

/** A span without its copies of the turns that are out of reach. Of a dropped message, the start stays. */
export function withinReach(span: SpanRecord, turns: Conversation['turns']): SpanRecord {
  const { subject, ending, trimmed } = span;
  if (trimmed) {
    const starts = trimmed.map(({ role, content }) => ({
      role,
      content: content.length > droppedLength ? `${content.slice(0, droppedLength)}…` : content,
    }));
    return { ...span, trimmed: starts as typeof trimmed };
  }
  const output = ending?.output;
  if (subject.kind !== chatKinds.trigger || !isObject(output) || !Array.isArray(output.conversationHistory))
    return span;
  const count = turns.length + turns.filter(({ answer }) => answer !== null).length;
  const conversationHistory = output.conversationHistory.slice(output.conversationHistory.length - count);
  return { ...span, ending: { ...ending!, output: { ...output, conversationHistory } } };
}
