import { useEffect, useEffectEvent, useState } from 'react';
import type { PlanNode } from '../../core/flow/plan.ts';
import { prepareNode } from '../../core/flow/prepare.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { afterKeystroke, finishKeystroke } from './keystroke.ts';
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

  function change(node: FlowNode, burst?: string): void {
    if (!burst) {
      finishKeystroke();
      return guard.change(node);
    }
    setTyped(node);
    afterKeystroke(() => {
      guard.change(node, burst);
      setTyped(undefined);
    });
  }

  function finish(): void {
    finishKeystroke();
    guard.release();
  }

  const finishLast = useEffectEvent(finish);
  useEffect(() => () => finishLast(), []);
  const node = typed ?? (guard.held && { ...planNode.node, config: guard.held });
  return { shown: node ? { ...planNode, ...prepareNode(node, kinds), node } : planNode, change, finish };
}
