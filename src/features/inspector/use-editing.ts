import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { PlanNode } from '../../core/flow/plan.ts';
import { prepareNode } from '../../core/flow/prepare.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { afterKeystroke, finishKeystroke } from './keystroke.ts';
import { rebase } from './rebase.ts';
import { useSecretGuard } from './use-secret-guard.ts';

interface Editing {
  /** With the changes that have yet to reach the flow. */
  shown: PlanNode;
  change: (node: FlowNode, burst?: string) => void;
  /** The user has left a field. */
  finish: () => void;
}

export function useEditing(planNode: PlanNode, guardsSecrets: boolean): Editing {
  const guard = useSecretGuard(planNode.node.id, guardsSecrets);
  const [typed, setTyped] = useState<FlowNode>();
  const unsent = useRef<FlowNode>(undefined);
  const node = typed ?? (guard.held && { ...planNode.node, config: guard.held });

  // A control edits the node that it was drawn with. Typing or another tab may have changed it since.
  function change(edited: FlowNode, burst?: string): void {
    if (!burst) finishKeystroke();
    const latest = unsent.current ?? guard.latest();
    if (!latest) return;
    const next = rebase(node ?? planNode.node, edited, latest);
    if (!burst) return guard.change(next);
    setTyped((unsent.current = next));
    afterKeystroke(() => {
      guard.change(next, burst);
      setTyped((unsent.current = undefined));
    });
  }

  function finish(): void {
    finishKeystroke();
    guard.release();
  }

  const finishLast = useEffectEvent(finish);
  useEffect(() => () => finishLast(), []);
  return { shown: node ? { ...planNode, ...prepareNode(node, kinds), node } : planNode, change, finish };
}
