import { ArrowUp, Square } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { IconButton } from '../controls/button.tsx';
import { TextArea } from '../controls/text-area.tsx';
import { AttachButton, AttachmentTray } from '../files/attachments.tsx';
import type { Attachments } from '../files/use-attachments.ts';
import { isSubmitKey } from '../keyboard.ts';
import { t } from './messages.ts';

interface MessageBoxProps {
  ref: Ref<HTMLTextAreaElement>;
  text: string;
  attachments: Attachments;
  placeholder: string;
  canSend: boolean;
  onChange: (text: string) => void;
  /** Enter calls it even if nothing can be sent. */
  onSend: () => void;
  /** With it, Stop takes the place of Send. */
  onStop: (() => void) | undefined;
}

export function MessageBox({ text, attachments, canSend, onSend, onStop, ...rest }: MessageBoxProps): ReactNode {
  return (
    <>
      <AttachmentTray attachments={attachments} />
      <div className="relative flex">
        <TextArea
          {...rest}
          aria-label={t('message')}
          maxRows={8}
          className="rounded-lg pr-18"
          value={text}
          onKeyDown={(event) => {
            if (!isSubmitKey(event)) return;
            event.preventDefault();
            onSend();
          }}
        />
        <div className="absolute right-1.5 bottom-1.5 flex gap-1">
          <AttachButton attachments={attachments} />
          {onStop ? (
            <IconButton variant="secondary" icon={Square} label={t('stop')} onClick={onStop} />
          ) : (
            <IconButton variant="primary" icon={ArrowUp} label={t('send')} disabled={!canSend} onClick={onSend} />
          )}
        </div>
      </div>
    </>
  );
}
