import { Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import type { FileValue } from '../../core/files/file.ts';
import { currentLanguage } from '../../i18n/messages.ts';
import type { TurnRecord } from '../../storage/conversations.ts';
import { addAttachment } from '../../workspace/files.ts';
import { attempt } from '../../workspace/notices.ts';
import { useFlow } from '../editor/index.ts';
import { t } from './messages.ts';
import { templateOf } from './template-of.ts';

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

async function fetchSample(path: string): Promise<FileValue> {
  const response = await fetch(new URL(path, document.baseURI)).catch(() => undefined);
  if (!response?.ok) throw new Error(t('noSample', { name: nameOf(path) }));
  return addAttachment(new File([await response.blob()], nameOf(path)));
}

/** A template's samples make one conversation, so the next is offered for as long as the user follows them. */
export function Samples({
  turns,
  onChoose,
}: {
  turns: readonly TurnRecord[];
  onChoose: (message: string, files?: FileValue[]) => void;
}): ReactNode {
  const template = useFlow(templateOf);
  const messages: readonly string[] = template?.[currentLanguage()].messages ?? [];
  const next = messages[turns.length];
  if (!next || turns.some(({ message, status }, index) => message !== messages[index] || status !== 'succeeded'))
    return null;
  const path = template && 'attachments' in template ? template.attachments[turns.length] : undefined;
  const choose = async (): Promise<void> => onChoose(next, path && [await fetchSample(path)]);
  return (
    <div role="group" aria-label={t('sample')} className="flex flex-col items-start gap-1">
      <span className="text-xs text-faint">{t('sample')}</span>
      <button
        type="button"
        className="rounded-lg border px-2.5 py-1.5 text-left hover:bg-hover"
        onClick={() => attempt(choose)}
      >
        {next}
        {path && (
          <span className="flex items-center gap-1 text-sm text-faint">
            <Paperclip className="size-3" />
            {nameOf(path)}
          </span>
        )}
      </button>
    </div>
  );
}
