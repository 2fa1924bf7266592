import type { ReactNode } from 'react';
import { isTool } from '../../core/flow/plan.ts';
import { onErrorChoices } from '../../core/flow/types.ts';
import { withValueAt } from '../../core/json-path.ts';
import { limits } from '../../core/limits.ts';
import { Switch } from '../../ui/controls/checkbox.tsx';
import { Hint } from '../../ui/controls/form-row.tsx';
import { NumberInput } from '../../ui/controls/number-input.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { fieldFor } from './field-elements.ts';
import { useInspected } from './inspected.ts';
import { t } from './messages.ts';
import { Row } from './row.tsx';

/** How a node fails, retries and joins, in the words of the role that it has. */
export function RunningSettings(): ReactNode {
  const { node, planNode, change } = useInspected();
  const { kind, step, callers, incoming } = planNode;
  const role = step || callers.length === 0 ? 'step' : isTool(planNode) ? 'tool' : 'body';
  const onError = node.onError ?? (role === 'tool' ? (kind?.toolOnError ?? 'continueErrorOutput') : 'stopWorkflow');
  // For a loop's body the two ways to continue are the same.
  const choices = onErrorChoices.filter(
    (choice) => role !== 'body' || choice !== 'continueErrorOutput' || choice === onError,
  );
  const { retry } = node;
  return (
    <>
      <Row at={['onError']} label={t('onError')}>
        <Select
          value={onError}
          options={choices.map((value) => ({ value, label: t(`${role}_${value}`) }))}
          onChange={(value) => change({ ...node, onError: value })}
        />
      </Row>
      {role !== 'tool' && (
        <div className="grid grid-cols-2 gap-2">
          <Row at={['retry']} label={t('retries')}>
            <NumberInput
              integer
              min={0}
              max={100}
              placeholder="0"
              value={retry?.times || undefined}
              onChange={(times = 0) => change({ ...node, retry: { ...(retry ?? { delayMs: 500 }), times } }, 'retry')}
            />
          </Row>
          <Row at={['retry', 'delayMs']} label={t('retryDelay')}>
            <NumberInput
              min={0}
              max={limits.timerMs}
              disabled={!retry?.times}
              placeholder="0"
              value={retry?.delayMs}
              onChange={(ms) => change(withValueAt(node, ['retry', 'delayMs'], ms), 'delay')}
            />
          </Row>
        </div>
      )}
      {role !== 'tool' && Boolean(retry?.times) && (
        <div {...fieldFor(['retry', 'unsafe'])}>
          <Switch
            label={t('retryUnsafe')}
            checked={retry?.unsafe === true}
            onChange={(unsafe) => change(withValueAt(node, ['retry', 'unsafe'], unsafe || undefined))}
          />
          <Hint>{t('retryUnsafeHint')}</Hint>
        </div>
      )}
      {(incoming.length > 1 || node.join) && (
        <Row at={['join']} label={t('join')} hint={t('joinHint')}>
          <Select
            value={node.join ?? 'any'}
            options={(['any', 'all'] as const).map((value) => ({ value, label: t(`${value}Edges`) }))}
            onChange={(join) => change({ ...node, join })}
          />
        </Row>
      )}
    </>
  );
}
