import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import type { FlowNode } from '../../core/flow/types.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { analysisStore } from '../../workspace/analysis.ts';
import { attempt } from '../../workspace/notices.ts';
import { viewStore } from '../../workspace/view.ts';
import { commands, deleteNodes } from '../canvas/index.ts';
import { t } from './messages.ts';
import { NodeForm } from './node-form.tsx';
import { NodeLink } from './node-link.tsx';

const mostListed = 20;

export function Inspector(): ReactNode {
  const program = useStore(analysisStore, (analysis) => analysis.program);
  const selected = useStore(viewStore, ({ selection }) => selection).flatMap((id) => program.main.byId.get(id) ?? []);
  const [first] = selected;
  return (
    <section aria-label={t('inspector')} className="flex min-h-0 flex-1 flex-col">
      {selected.length > 1 ? (
        <Summary nodes={selected.map(({ node }) => node)} />
      ) : (
        first && <NodeForm key={`${program.main.flow.id} ${first.node.id}`} program={program} planNode={first} />
      )}
    </section>
  );
}

function Summary({ nodes }: { nodes: FlowNode[] }): ReactNode {
  const extract = commands().find(({ id }) => id === 'canvas.extract');
  return (
    <div className="flex flex-col gap-2 overflow-y-auto p-3">
      <h2 className="font-semibold">{t('selected', { count: nodes.length })}</h2>
      <ul className="-mx-2">
        {nodes.slice(0, mostListed).map((node) => (
          <li key={node.id}>
            <NodeLink node={node} />
          </li>
        ))}
      </ul>
      <Hint>{nodes.length > mostListed && t('andMore', { count: nodes.length - mostListed })}</Hint>
      <div className="flex flex-wrap gap-2">
        {extract && !extract.disabled && (
          <Button icon={extract.icon} onClick={() => attempt(extract.run)}>
            {extract.label}
          </Button>
        )}
        <Button icon={Trash2} onClick={() => deleteNodes(nodes.map(({ id }) => id))}>
          {t('deleteNodes')}
        </Button>
      </div>
    </div>
  );
}
