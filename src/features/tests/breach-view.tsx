import type { ReactNode } from 'react';
import { describeFailure } from '../../i18n/messages.ts';
import { sidesOf, type Breach } from '../../runtime/tests/checks.ts';
import { DiffView } from '../../ui/diff-view.tsx';
import { JsonView } from '../../ui/json-view.tsx';
import { t } from './messages.ts';

export function BreachView({ failure, expected, actual }: Breach): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <p className="text-sm wrap-anywhere text-muted">{describeFailure(failure)}</p>
      {expected === undefined ? (
        actual !== undefined && <JsonView value={actual} />
      ) : (
        <>
          <DiffView {...sidesOf(expected, actual ?? null)} />
          <span className="text-xs text-faint">{t('legend')}</span>
        </>
      )}
    </div>
  );
}
