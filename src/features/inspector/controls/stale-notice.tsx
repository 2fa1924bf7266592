import type { ReactNode } from 'react';
import { staleErrors, staleParameters } from '../../../core/flow/edits/stale-parameters.ts';
import type { Slot } from '../../../core/flow/json-schema.ts';
import { withValueAt } from '../../../core/json-path.ts';
import { describeFailure } from '../../../i18n/messages.ts';
import { Button } from '../../../ui/button.tsx';
import { useInspected } from '../inspected.ts';
import { t } from '../messages.ts';
import { Remark } from '../row.tsx';
import { changeProperty, removeProperty } from '../schema-fields.ts';

/** Points out stated parameters that another flow's fields have left behind, and brings just those up to date. */
export function StaleNotice({ fields }: { fields: Slot[] }): ReactNode {
  const { node, change } = useInspected();
  const stale = staleParameters(node, fields);
  if (stale.length === 0) return null;

  function refit(): void {
    const parameters = stale.reduce((schema, name) => {
      const field = fields.find((other) => other.name === name);
      const without = removeProperty(schema, name);
      return field ? changeProperty(without, name, field) : without;
    }, node.tool!.parameters!);
    change(withValueAt(node, ['tool', 'parameters'], parameters));
  }

  return (
    <>
      <Remark warning>{describeFailure(staleErrors.parameters({ names: stale.join(', ') }))}</Remark>
      <Button size="sm" className="self-start" onClick={refit}>
        {t('refit')}
      </Button>
    </>
  );
}
