import type { ReactNode } from 'react';
import type { Conventions } from '../../adapters/table/bind-rows.ts';
import { findCause, type Failure } from '../../core/failure.ts';
import { FormRow } from '../../ui/controls/form-row.tsx';
import { Select } from '../../ui/controls/select.tsx';
import { t } from './messages.ts';

interface ConventionRowsProps {
  value: Conventions;
  /** Why rows cannot run. A choice is offered once one of these calls for it. */
  failures: readonly Failure[];
  onChange: (value: Conventions) => void;
}

/** How the table's numbers and dates are to be read. */
export function ConventionRows({ value, failures, onChange }: ConventionRowsProps): ReactNode {
  const arises = (code: string): boolean => failures.some((failure) => findCause(failure, code));
  return (
    <>
      {(value.decimalMark ?? arises('table.ambiguousNumber')) && (
        <FormRow label={t('decimalMark')}>
          <Select
            value={value.decimalMark}
            placeholder={t('unsettled')}
            options={[
              { value: '.', label: t('point') },
              { value: ',', label: t('comma') },
            ]}
            onChange={(decimalMark) => onChange({ ...value, decimalMark })}
          />
        </FormRow>
      )}
      {(value.dateOrder ?? arises('table.ambiguousDate')) && (
        <FormRow label={t('dateOrder')}>
          <Select
            value={value.dateOrder}
            placeholder={t('unsettled')}
            options={(['dayFirst', 'monthFirst'] as const).map((order) => ({ value: order, label: t(order) }))}
            onChange={(dateOrder) => onChange({ ...value, dateOrder })}
          />
        </FormRow>
      )}
    </>
  );
}
