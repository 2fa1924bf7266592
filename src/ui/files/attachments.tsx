import { CircleAlert, LoaderCircle, Paperclip, Upload, X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import type { FileValue } from '../../core/files/file.ts';
import { IconButton } from '../controls/button.tsx';
import { useRowAria } from '../controls/form-row.tsx';
import { t as common } from '../messages.ts';
import { chipClasses, FileList } from './file-chip.tsx';
import { t } from './messages.ts';
import { useAttachments, type Attachments } from './use-attachments.ts';

export function AttachButton({ attachments }: { attachments: Attachments }): ReactNode {
  return <IconButton icon={Paperclip} label={t('attach')} onClick={attachments.pick} />;
}

/** The attached files, the one being stored, and why any was refused. */
export function AttachmentTray({ attachments }: { attachments: Attachments }): ReactNode {
  const { files, adding, refusals, remove, dismiss } = attachments;
  const [name] = adding;
  return (
    <>
      <FileList files={files} onRemove={remove} className="max-h-30 shrink-0 overflow-y-auto">
        {name !== undefined && (
          <div role="status" aria-busy className={`${chipClasses} gap-2 px-3 text-sm text-muted`}>
            <LoaderCircle className="animate-spin" />
            <span className="truncate">{t('adding', { name })}</span>
          </div>
        )}
      </FileList>
      {refusals.length > 0 && (
        <div role="alert" className="flex items-start gap-1.5 text-sm text-danger">
          <CircleAlert className="mt-1.25" />
          <div className="max-h-24 min-w-0 flex-1 overflow-y-auto py-0.75 wrap-anywhere whitespace-pre-line">
            {refusals.join('\n')}
          </div>
          <IconButton size="sm" icon={X} label={common('dismiss')} onClick={dismiss} />
        </div>
      )}
    </>
  );
}

/** Covers its positioned parent while files are dragged over it. */
export function DropCover({ attachments }: { attachments: Attachments }): ReactNode {
  if (!attachments.over) return null;
  return (
    <div className="pointer-events-none absolute inset-2 z-20 flex flex-col items-center justify-center gap-2 rounded-xl border-2 border-dashed border-accent bg-accent-soft/95 font-medium text-accent">
      <Upload className="size-5" />
      {t('dropToAttach')}
    </div>
  );
}

interface FileBoxProps {
  files: readonly FileValue[];
  multiple?: boolean;
  onChange: (files: FileValue[]) => void;
  /** Says what counts while there is no file. */
  placeholder?: string;
}

/** A form's control for one file or several. */
export function FileBox({ files, multiple = false, onChange, placeholder }: FileBoxProps): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  function change(next: FileValue[]): void {
    // The button that was pressed may be about to go, and would take the focus with it.
    if (box.current?.contains(document.activeElement)) box.current.focus();
    onChange(next);
  }
  const attachments = useAttachments(files, change, { single: !multiple });
  const { 'aria-invalid': invalid, ...aria } = useRowAria(undefined);
  const border = attachments.over ? 'border-accent bg-accent-soft' : invalid ? 'border-danger' : 'border-line-strong';
  return (
    <div
      ref={box}
      role="group"
      tabIndex={-1}
      {...aria}
      {...attachments.handlers}
      // Enter presses these buttons, and must not submit the form around them.
      onKeyDown={(event) => event.key === 'Enter' && event.target !== box.current && event.stopPropagation()}
      className="flex min-w-0 flex-col gap-1.5 outline-none"
    >
      <AttachmentTray attachments={attachments} />
      {(multiple || files.length === 0) && (
        <button
          type="button"
          data-invalid={invalid}
          className={`flex min-h-9 items-center gap-2 rounded-md border border-dashed px-2.5 py-1 text-left text-muted transition-colors hover:bg-subtle ${border}`}
          onClick={attachments.pick}
        >
          <Paperclip />
          <span className="min-w-0 wrap-anywhere">
            {t(multiple ? 'chooseMany' : 'chooseOne')}
            {files.length === 0 && placeholder && <span className="block text-sm text-faint">{placeholder}</span>}
          </span>
        </button>
      )}
    </div>
  );
}
