import { X } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { renameNode } from '../../core/flow/edits/rename-parts.ts';
import { isTool } from '../../core/flow/plan.ts';
import { KindIcon } from '../../nodes/kind-icon.tsx';
import { kinds } from '../../nodes/kinds.ts';
import { views } from '../../nodes/views.ts';
import { IconButton } from '../../ui/controls/button.tsx';
import { reveal, select } from '../../workspace/view.ts';
import { fieldFor } from './field-elements.ts';
import { useInspected, useProblemsAt } from './inspected.ts';
import { t } from './messages.ts';
import { NameInput } from './name-input.tsx';
import { ProblemLines } from './row.tsx';

export function NodeHeader(): ReactNode {
  const { node, planNode, program } = useInspected();
  const view = views.get(node.kind);
  const title = view?.title() ?? node.kind;
  return (
    <div className="flex shrink-0 flex-col border-b py-2 pr-2 pl-3" {...fieldFor(['name'])}>
      <div className="flex items-start gap-1">
        <span className="flex h-7 items-center">
          <KindIcon kind={node.kind} tile />
        </span>
        <NameInput
          label={t('nodeName')}
          className="px-1 font-semibold not-hover:not-focus:not-aria-invalid:border-transparent"
          value={node.name}
          isTaken={(name) => program.main.byName.has(name)}
          rename={(name) => ({ flow: renameNode(program, kinds, node.id, name) })}
        />
        <IconButton icon={X} label={t('close')} onClick={() => select([])} />
      </div>
      <p className="truncate pl-[33px] text-sm text-faint">
        {title === node.name && planNode.callers.length === 0 ? view?.summary() : title}
        {planNode.callers.slice(0, 3).map(({ node: caller }) => (
          <Fragment key={caller.id}>
            {' · '}
            <button
              type="button"
              className="underline-offset-2 hover:text-ink hover:underline"
              onClick={() => reveal(caller.id)}
            >
              {t(isTool(planNode) ? 'toolOf' : 'bodyOf', { name: caller.name })}
            </button>
          </Fragment>
        ))}
      </p>
      <ProblemLines problems={useProblemsAt(['name'])} />
    </div>
  );
}
