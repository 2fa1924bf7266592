import type { ReactNode } from 'react';
import { filesIn } from '../../../core/files/file.ts';
import { Hint } from '../../../ui/controls/form-row.tsx';
import { FileList } from '../../../ui/files/file-chip.tsx';
import { t } from './messages.ts';

/** The files that leave the page together with these flows. */
export function HeldFiles({ flows }: { flows: readonly object[] }): ReactNode {
  const files = filesIn(flows);
  if (files.length === 0) return null;
  return (
    <div className="flex flex-col gap-1.5">
      <Hint>{t('withFiles')}</Hint>
      <FileList files={files} />
    </div>
  );
}
