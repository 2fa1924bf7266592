import { Download, File, FileImage, FileSpreadsheet, FileText, FileX, X, type LucideIcon } from 'lucide-react';
import { use, useEffect, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { isFile, type FileValue } from '../../core/files/file.ts';
import { Button, IconButton } from '../controls/button.tsx';
import { formatSize } from '../format.ts';
import { onDemand } from '../on-demand.tsx';
import { FileAccess } from './access.ts';
import { isSafePicture, Picture, saveFile, useContent } from './content.tsx';
import { t } from './messages.ts';

const Preview = onDemand(async () => (await import('./preview.tsx')).Preview);

const looks: [mediaType: RegExp, icon: LucideIcon, colours: string][] = [
  [/^image\//, FileImage, 'bg-agent-soft text-agent'],
  [/pdf$/, FileText, 'bg-danger-soft text-danger'],
  [/csv|spreadsheet|excel|tab-separated/, FileSpreadsheet, 'bg-success-soft text-success'],
  [/^text\/|word|presentation|json/, FileText, 'bg-accent-soft text-accent'],
];

const filesPerPage = 24;

export const chipClasses =
  'flex h-11 max-w-[min(100%,15rem)] min-w-0 items-center rounded-lg border bg-surface font-sans';

/** A file's name, size and thumbnail. It opens a preview, and has a button to download the file or to remove it. */
export function FileChip({ file, onRemove }: { file: FileValue; onRemove?: () => void }): ReactNode {
  const { read, hold } = use(FileAccess);
  // In a form, nothing else may refer to the file yet.
  useEffect(() => hold?.({ id: file.id }), [hold, file.id]);
  const [open, setOpen] = useState(false);
  const [brokenId, setBrokenId] = useState<string>();
  const content = useContent(file, isSafePicture(file));
  const { name, mediaType } = file;
  const [, Icon = File, colours = 'bg-subtle text-muted'] = looks.find(([type]) => type.test(mediaType)) ?? [];
  const extension = /\.(\w{1,5})$/.exec(name)?.[1]?.toUpperCase();

  async function save(): Promise<void> {
    const found = content ?? (await read(file).catch(() => undefined));
    // The preview says why there is nothing to download.
    if (found) saveFile(file, found);
    else setOpen(true);
  }

  return (
    <div className={`${chipClasses} pr-1`}>
      <button
        type="button"
        aria-label={t('open', { name })}
        title={name}
        className="group/chip flex min-w-0 items-center gap-2 rounded-lg p-1 text-left"
        onClick={() => setOpen(true)}
      >
        <span className={`flex size-8.5 shrink-0 items-center justify-center overflow-hidden rounded-[5px] ${colours}`}>
          {content && brokenId !== file.id ? (
            <Picture
              content={content}
              mediaType={mediaType}
              alt=""
              className="size-full rounded-[inherit] border object-cover"
              onError={() => setBrokenId(file.id)}
            />
          ) : content === null ? (
            <FileX className="size-4" />
          ) : (
            <Icon className="size-4" />
          )}
        </span>
        <span className="flex min-w-0 flex-col">
          <bdi className="truncate text-sm font-medium text-ink group-hover/chip:underline">{name}</bdi>
          <span className="truncate text-xs text-faint">
            {content === null ? t('gone') : [extension, formatSize(file.size)].filter(Boolean).join(' · ')}
          </span>
        </span>
      </button>
      {onRemove ? (
        <IconButton size="sm" icon={X} label={t('remove', { name })} onClick={onRemove} />
      ) : (
        <IconButton size="sm" icon={Download} label={t('save', { name })} onClick={() => void save()} />
      )}
      {open && createPortal(<Preview file={file} onClose={() => setOpen(false)} />, document.body)}
    </div>
  );
}

export function isFileList(value: unknown): value is FileValue[] {
  return Array.isArray(value) && value.length > 0 && value.every(isFile);
}

interface FileListProps {
  files: readonly FileValue[];
  onRemove?: (index: number) => void;
  className?: string;
  /** Comes after the files. */
  children?: ReactNode;
}

export function FileList({ files, onRemove, className = '', children }: FileListProps): ReactNode {
  const [limit, setLimit] = useState(filesPerPage);
  if (files.length === 0 && !children) return null;
  return (
    <div role="group" aria-label={t('files')} className={`flex min-w-0 flex-wrap items-center gap-1.5 ${className}`}>
      {files.slice(0, limit).map((file, index) => (
        <FileChip key={`${index} ${file.id}`} file={file} onRemove={onRemove && (() => onRemove(index))} />
      ))}
      {files.length > limit && (
        <Button data-repeats size="sm" variant="ghost" onClick={() => setLimit(limit * 3)}>
          {t('more', { count: files.length - limit })}
        </Button>
      )}
      {children}
    </div>
  );
}
