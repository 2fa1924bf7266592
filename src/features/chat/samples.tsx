import type { ReactNode } from 'react';
import { currentLanguage } from '../../i18n/messages.ts';
import type { TurnRecord } from '../../storage/conversations.ts';
import { useFlow } from '../editor/index.ts';
import { t } from './messages.ts';
import { templateOf } from './template-of.ts';

/** A template's samples make one conversation, so the next is offered for as long as the user follows them. */
export function Samples({
  turns,
  onChoose,
}: {
  turns: readonly TurnRecord[];
  onChoose: (message: string) => void;
}): ReactNode {
  const template = useFlow(templateOf);
  const messages: readonly string[] = template?.[currentLanguage()].messages ?? [];
  const next = messages[turns.length];
  if (!next || turns.some(({ message, status }, index) => message !== messages[index] || status !== 'succeeded'))
    return null;
  return (
    <div role="group" aria-label={t('sample')} className="flex flex-col items-start gap-1">
      <span className="text-xs text-faint">{t('sample')}</span>
      <button
        type="button"
        className="rounded-lg border px-2.5 py-1.5 text-left hover:bg-hover"
        onClick={() => onChoose(next)}
      >
        {next}
      </button>
    </div>
  );
}
