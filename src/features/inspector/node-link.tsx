import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FlowNode } from '../../core/flow/types.ts';
import { KindIcon } from '../../nodes/kind-icon.tsx';
import { reveal } from '../../workspace/view.ts';
import { useNodeProblems } from '../editor/index.ts';
import { t } from './problems-messages.ts';

/** A line that leads to a node. */
export function NodeLink({ node, label = node.name }: { node: FlowNode; label?: string }): ReactNode {
  const problem = useNodeProblems(node.id).find(({ warning }) => !warning);
  return (
    <button type="button" className="option min-w-0 hover:bg-hover" onClick={() => reveal(node.id, problem?.at)}>
      <KindIcon kind={node.kind} />
      <span className="truncate">{label}</span>
      {problem && <CircleAlert role="img" aria-label={t('problem')} className="text-danger" />}
    </button>
  );
}
