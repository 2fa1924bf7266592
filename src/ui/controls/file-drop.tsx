import { Upload } from 'lucide-react';
import { useState, type DragEvent, type ReactNode } from 'react';
import { t } from '../messages.ts';

interface FileChoice {
  accept?: string;
  multiple?: boolean;
}

/** Opens the system's file picker. Resolves to no files when it is dismissed. */
export function pickFiles({ accept = '', multiple = false }: FileChoice = {}): Promise<File[]> {
  return new Promise((resolve) => {
    const input = Object.assign(document.createElement('input'), { type: 'file', accept, multiple });
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

interface DropHandlers {
  onDragOver: (event: DragEvent) => void;
  onDragLeave: (event: DragEvent) => void;
  onDrop: (event: DragEvent) => void;
}

/** Lets any element take dropped files. Other drags pass through, and of nested drop zones the innermost gets the files. */
export function useFileDrop(onFiles: (files: File[]) => void): { over: boolean; handlers: DropHandlers } {
  const [over, setOver] = useState(false);
  function claim(event: DragEvent): boolean {
    if (event.defaultPrevented || !event.dataTransfer.types.includes('Files')) return false;
    event.preventDefault();
    return true;
  }
  const handlers: DropHandlers = {
    onDragOver: (event) => setOver(claim(event)),
    onDragLeave: (event) => {
      if (!event.currentTarget.contains(event.relatedTarget as Node | null)) setOver(false);
    },
    onDrop: (event) => {
      setOver(false);
      if (claim(event)) onFiles([...event.dataTransfer.files]);
    },
  };
  return { over, handlers };
}

interface FileDropProps extends FileChoice {
  /** Gets every dropped file, whatever `accept` says, so that the caller can say why one is refused. */
  onFiles: (files: File[]) => void;
  label?: string;
  hint?: string;
  /** Takes the focus when its dialog opens. */
  autoFocus?: boolean;
}

export function FileDrop({ onFiles, label = t('dropFiles'), hint, autoFocus, ...choice }: FileDropProps): ReactNode {
  const { over, handlers } = useFileDrop(onFiles);
  async function pick(): Promise<void> {
    const files = await pickFiles(choice);
    if (files.length > 0) onFiles(files);
  }
  return (
    <button
      type="button"
      data-autofocus={autoFocus || undefined}
      {...handlers}
      onClick={() => void pick()}
      className={`flex w-full flex-col items-center gap-1 rounded-lg border border-dashed px-4 py-5 transition-colors ${over ? 'border-accent bg-accent-soft' : 'border-line-strong hover:bg-subtle'}`}
    >
      <Upload className="mb-1 size-4 text-muted" />
      <span className="font-medium">{label}</span>
      {hint && <span className="text-sm text-faint">{hint}</span>}
    </button>
  );
}
