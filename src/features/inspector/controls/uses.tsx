import { FileJson } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Control } from '../../../nodes/settings.ts';
import { views } from '../../../nodes/views.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { reveal } from '../../../workspace/view.ts';
import { addTool, asOneStep, removeUse, AddToolMenu } from '../../canvas/index.ts';
import { openOverlay } from '../../editor/index.ts';
import { useInspected } from '../inspected.ts';
import { t } from '../messages.ts';
import { NodeLink } from '../node-link.tsx';
import { Group, RemoveButton } from '../row.tsx';

export function UsesControl({ control: { label, hint } }: { control: Control<'uses'> }): ReactNode {
  const { node, planNode } = useInspected();
  const tools = planNode.kind?.uses === 'tools';
  const importApi = (): void =>
    void openOverlay(async () => (await import('../openapi-dialog.tsx')).OpenApiDialog, {
      agentId: node.id,
    });
  return (
    <Group at={['uses']} label={label} hint={!(tools && node.uses.length > 0) && hint}>
      {planNode.uses.length > 0 && (
        <ul className="rounded-lg bg-subtle p-0.5">
          {planNode.uses.map(({ node: used, kind }) => {
            const name = (tools && !kind?.offers && used.tool?.name) || used.name;
            return (
              <li key={used.id} className="flex items-center">
                <NodeLink node={used} label={name} />
                <RemoveButton name={name} onRemove={() => removeUse(node.id, used.id)} />
              </li>
            );
          })}
        </ul>
      )}
      <div className="flex flex-wrap gap-1">
        <AddToolMenu callerId={node.id} />
        {tools && (
          <Button size="sm" variant="ghost" icon={FileJson} onClick={importApi}>
            {t('fromOpenApi')}
          </Button>
        )}
        {tools && <ToolSets />}
      </div>
    </Group>
  );
}

/** A button for each set of tools whose kind the agent does not use yet. */
function ToolSets(): ReactNode {
  const { node, planNode } = useInspected();
  return [...views].map(([kind, { icon, toolSet }]) => {
    if (!toolSet || planNode.uses.some((used) => used.node.kind === kind)) return null;
    const { label, hint, tools } = toolSet();
    const add = (): void => {
      asOneStep(() => tools.forEach((tool) => addTool(node.id, { ...tool, kind })));
      reveal(node.id);
    };
    return (
      <Button key={kind} size="sm" variant="ghost" icon={icon} title={hint} onClick={add}>
        {label}
      </Button>
    );
  });
}
