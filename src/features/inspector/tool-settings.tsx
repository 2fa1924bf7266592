import type { ReactNode } from 'react';
import { toolParameters } from '../../core/flow/parameters.ts';
import type { FlowNode, ToolBlock } from '../../core/flow/types.ts';
import { toText } from '../../core/json.ts';
import { Switch } from '../../ui/controls/checkbox.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { TextInput } from '../../ui/controls/text-input.tsx';
import { SchemaEditor } from './controls/schema.tsx';
import { useInspected } from './inspected.ts';
import { t } from './messages.ts';
import { ValueEditor } from './references/value-editor.tsx';
import { Row } from './row.tsx';

function withTool(node: FlowNode, changes: Partial<ToolBlock>): FlowNode {
  return { ...node, tool: { name: '', description: '', ...node.tool, ...changes } };
}

export function ToolIdentity(): ReactNode {
  const { node, change } = useInspected();
  const at = ['tool', 'description'];
  return (
    <>
      <Row at={['tool', 'name']} label={t('toolName')}>
        <TextInput
          className="font-mono text-sm"
          spellCheck={false}
          value={node.tool?.name ?? ''}
          onChange={(name) => change(withTool(node, { name }), 'tool name')}
        />
      </Row>
      <Row at={at} label={t('toolDescription')}>
        <ValueEditor
          at={at}
          lines={2}
          title={t('toolDescription')}
          placeholder={t('toolDescriptionHint')}
          value={node.tool?.description}
          onChange={(value) => change(withTool(node, { description: toText(value) }), 'tool description')}
        />
      </Row>
    </>
  );
}

/** Until they are first edited, the parameters follow from the node's inputs and references. */
export function ToolParameters(): ReactNode {
  const { node, planNode, program } = useInspected();
  return (
    <SchemaEditor
      at={['tool', 'parameters']}
      label={t('parameters')}
      hint={t('parametersHint')}
      add={t('addParameter')}
      schema={toolParameters(planNode, program.findPlan)}
      withSchema={(parameters) => withTool(node, { parameters })}
    />
  );
}

export function ToolApproval(): ReactNode {
  const { node, change } = useInspected();
  const approval = node.tool?.approval ?? false;
  return (
    <div>
      <Switch
        label={t('approval')}
        checked={approval}
        onChange={(next) => change(withTool(node, { approval: next }))}
      />
      <Hint>{approval && t('approvalHint')}</Hint>
    </div>
  );
}
