import type { ReactNode } from 'react';
import { Button } from '../../../ui/controls/button.tsx';
import { Dialog } from '../../../ui/overlays/dialog.tsx';
import { t } from './messages.ts';

export function NotesDialog({
  name,
  notes,
  onClose,
}: {
  name: string;
  notes: string[];
  onClose: () => void;
}): ReactNode {
  return (
    <Dialog
      title={t('notesTitle', { name })}
      onClose={onClose}
      footer={
        <Button variant="primary" data-autofocus onClick={() => onClose()}>
          {t('done')}
        </Button>
      }
    >
      <ul className="flex list-disc flex-col gap-1.5 pl-4 wrap-anywhere">
        {notes.map((note, index) => (
          <li key={index}>{note}</li>
        ))}
      </ul>
    </Dialog>
  );
}
