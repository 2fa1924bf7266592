import type { ReactNode } from 'react';
import { confirm } from '../../../ui/overlays/prompts.tsx';
import type { Caller } from './callers.ts';
import { t } from './messages.ts';

const mostShown = 20;

export function CallerList({ callers }: { callers: Caller[] }): ReactNode {
  return (
    <div className="text-ink">
      <h3 className="mb-1 text-sm font-medium text-faint">{t('usedBy')}</h3>
      {callers.length === 0 && <p className="text-sm text-faint">{t('notUsed')}</p>}
      <ul aria-label={t('usedBy')}>
        {callers.slice(0, mostShown).map(({ id, name, from }) => (
          <li key={id} className="wrap-anywhere">
            {name}{' '}
            <span className="text-sm text-faint">
              {from.map((version) => (version ? `v${version}` : t('inDraft'))).join(', ')}
            </span>
          </li>
        ))}
        {callers.length > mostShown && (
          <li className="text-faint">{t('andMore', { count: callers.length - mostShown })}</li>
        )}
      </ul>
    </div>
  );
}

/** Asks before something that would break callers. With none, there is nothing to ask. */
export async function confirmDespite(
  callers: Caller[],
  { effect, ...question }: { title: string; effect: string; confirmLabel: string },
): Promise<boolean> {
  const message = (
    <div className="flex flex-col gap-3">
      <p>{effect}</p>
      <CallerList callers={callers} />
    </div>
  );
  return callers.length === 0 || confirm({ ...question, message, danger: true });
}
