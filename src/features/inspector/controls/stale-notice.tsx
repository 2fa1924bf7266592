import type { ReactNode } from 'react';
import { staleParameters } from '../../../core/flow/edits/stale-parameters.ts';
import type { Slot } from '../../../core/flow/json-schema.ts';
import { withValueAt } from '../../../core/json-path.ts';
import { Button } from '../../../ui/controls/button.tsx';
import { fieldFor } from '../field-elements.ts';
import { useInspected } from '../inspected.ts';
import { t } from '../messages.ts';
import { ProblemLines } from '../row.tsx';
import { changeProperty, removeProperty } from '../schema-fields.ts';

/** Points out stated parameters that another flow's fields have left behind, and brings just those up to date. */
export function StaleNotice({ fields }: { fields: Slot[] }): ReactNode {
  const { node, problems, change } = useInspected();
  const found = problems.filter(({ at }) => at.length === 1 && at[0] === 'inputs');
  if (found.length === 0) return null;

  function refit(): void {
    const parameters = staleParameters(node, fields).reduce((schema, name) => {
      const field = fields.find((other) => other.name === name);
      const without = removeProperty(schema, name);
      return field ? changeProperty(without, name, field) : without;
    }, node.tool!.parameters!);
    change(withValueAt(node, ['tool', 'parameters'], parameters));
  }

  return (
    <div className="flex flex-col gap-1.5" {...fieldFor(['inputs'])}>
      <ProblemLines problems={found} />
      <Button size="sm" className="self-start" onClick={refit}>
        {t('refit')}
      </Button>
    </div>
  );
}
