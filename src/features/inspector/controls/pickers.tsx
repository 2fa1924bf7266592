import type { ReactNode } from 'react';
import { withValueAt } from '../../../core/json-path.ts';
import type { Control } from '../../../nodes/settings.ts';
import { BasePicker } from '../../knowledge/index.ts';
import { ModelPicker, type ModelChoice } from '../../settings/index.ts';
import { fieldFor } from '../field-elements.ts';
import { useInspected, useProblemsAt, useSetting, useValueAt } from '../inspected.ts';
import { ProblemLines, Row } from '../row.tsx';

export function ModelControl({ control: { label } }: { control: Control<'model'> }): ReactNode {
  const at = ['config', 'model'];
  const connectionAt = ['config', 'connection'];
  const { node, change } = useInspected();
  function choose({ connection, model }: ModelChoice): void {
    const connected = withValueAt(node, connectionAt, connection || undefined);
    change(withValueAt(connected, at, model || undefined), 'model');
  }
  return (
    <div role="group" aria-label={label} {...fieldFor(connectionAt, 'select')}>
      <div {...fieldFor(at)}>
        <ModelPicker
          connection={useSetting('connection') as string | undefined}
          model={useSetting('model') as string | undefined}
          onChange={choose}
        />
      </div>
      <ProblemLines problems={[...useProblemsAt(connectionAt), ...useProblemsAt(at)]} />
    </div>
  );
}

export function KnowledgeBaseControl({
  control: { key, label, hint },
}: {
  control: Control<'knowledgeBase'>;
}): ReactNode {
  const at = ['config', key];
  return (
    <Row at={at} label={label} hint={hint}>
      <BasePicker value={useSetting(key) as string} onChange={useValueAt(at).set} />
    </Row>
  );
}
