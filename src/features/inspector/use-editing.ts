import { useEffect, useRef, useState } from 'react';
import type { PlanNode } from '../../core/flow/plan.ts';
import { prepareNode } from '../../core/flow/prepare.ts';
import type { FlowNode } from '../../core/flow/types.ts';
import { kinds } from '../../nodes/kinds.ts';
import { planNodeOf } from '../../workspace/analysis.ts';
import { commitNode } from '../../workspace/commit.ts';
import { currentFlow } from '../../workspace/document.ts';
import { afterKeystroke, finishKeystroke } from './keystroke.ts';
import { rebase } from './rebase.ts';

interface Editing {
  /** With the changes that have yet to reach the flow. */
  shown: PlanNode;
  change: (node: FlowNode, burst?: string) => void;
  /** The user has left a field. */
  finish: () => void;
}

export function useEditing(planNode: PlanNode): Editing {
  const [typed, setTyped] = useState<FlowNode>();
  const unsent = useRef<FlowNode>(undefined);
  const [flowId] = useState(() => currentFlow().id);

  // A control edits the node that it was drawn with. Typing or another tab may have changed it since.
  function change(edited: FlowNode, burst?: string): void {
    if (!burst) finishKeystroke();
    const latest = unsent.current ?? (currentFlow().id === flowId ? planNodeOf(edited.id)?.node : undefined);
    if (!latest) return;
    const next = rebase(typed ?? planNode.node, edited, latest);
    if (!burst) return commitNode(next);
    setTyped((unsent.current = next));
    afterKeystroke(() => {
      commitNode(next, burst);
      setTyped((unsent.current = undefined));
    });
  }

  useEffect(() => finishKeystroke, []);
  const shown = typed ? { ...planNode, ...prepareNode(typed, kinds), node: typed } : planNode;
  return { shown, change, finish: finishKeystroke };
}
