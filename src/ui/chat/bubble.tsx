import type { ReactNode } from 'react';
import type { FileValue } from '../../core/files/file.ts';
import { FileList } from '../files/file-chip.tsx';

/** What the user said, with the files that they gave. */
export function Bubble({ text, files = [] }: { text: string | undefined; files?: readonly FileValue[] }): ReactNode {
  return (
    <div className="flex max-w-[85%] min-w-0 flex-col items-end gap-1.5 self-end empty:hidden">
      <FileList files={files} className="max-w-full justify-end" />
      {text && <div className="rounded-xl bg-hover px-3 py-1.5 wrap-anywhere whitespace-pre-wrap">{text}</div>}
    </div>
  );
}
