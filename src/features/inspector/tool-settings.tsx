import type { ReactNode } from 'react';
import { toolParameters } from '../../core/flow/parameters.ts';
import { toolResults, type FlowNode, type ToolBlock } from '../../core/flow/types.ts';
import { withValueAt } from '../../core/json-path.ts';
import { toText } from '../../core/json.ts';
import { Switch } from '../../ui/controls/checkbox.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { Select } from '../../ui/controls/select.tsx';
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

export function ToolResult(): ReactNode {
  const { node, planNode, change } = useInspected();
  const result = node.tool?.result ?? 'model';
  const choices = toolResults.filter(
    (choice) => choice !== 'handoff' || choice === result || planNode.kind?.uses === 'tools',
  );
  return (
    <Row
      at={['tool', 'result']}
      label={t('toolResult')}
      hint={result === 'model' ? undefined : t(`result_${result}Hint`)}
    >
      <Select
        value={result}
        options={choices.map((value) => ({ value, label: t(`result_${value}`) }))}
        onChange={(value) =>
          change(withValueAt(withTool(node, {}), ['tool', 'result'], value === 'model' ? undefined : value))
        }
      />
    </Row>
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
