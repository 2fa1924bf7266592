import { use, useEffect, useRef, useState, type ClipboardEvent } from 'react';
import { create } from 'zustand';
import { FlowError } from '../../core/failure.ts';
import type { FileValue } from '../../core/files/file.ts';
import { limits } from '../../core/limits.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { pickFiles, useFileDrop } from '../controls/file-drop.tsx';
import { FileAccess, type Access } from './access.ts';
import { t } from './messages.ts';

const useAddingCount = create(() => 0);

export interface Attachments {
  files: readonly FileValue[];
  /** The names of the files that are still being stored. */
  adding: readonly string[];
  /** Why some of the files given last were not added. */
  refusals: readonly string[];
  dismiss: () => void;
  pick: () => void;
  remove: (index: number) => void;
  /** Files are being dragged over the element that has `handlers`. */
  over: boolean;
  /** For the element that takes dropped and pasted files. */
  handlers: ReturnType<typeof useFileDrop>['handlers'] & { onPaste: (event: ClipboardEvent) => void };
}

/** Whether any file is still being stored. A form that was sent now would go without it. */
export const useIsAdding = (): boolean => useAddingCount((count) => count > 0);

/** Adds files to a list by picker, drop or paste. One that is refused does not stop the rest. A `single` file is replaced. */
export function useAttachments(
  files: readonly FileValue[],
  onChange: (files: FileValue[]) => void,
  { single = false, store }: { single?: boolean; store?: Access['add'] } = {},
): Attachments {
  const access = use(FileAccess);
  const [pending, setPending] = useState<readonly File[]>([]);
  const [refusals, setRefusals] = useState<readonly string[]>([]);
  // Storing takes a while, and the list may be edited meanwhile.
  const latest = useRef({ files, onChange });
  useEffect(() => void (latest.current = { files, onChange }));

  function change(next: FileValue[]): void {
    latest.current.files = next;
    latest.current.onChange(next);
  }

  async function add(given: File[]): Promise<void> {
    if (given.length === 0) return;
    if (single && given.length > 1) return setRefusals([t('onlyOne', { count: given.length })]);
    const isFull = (): boolean => !single && latest.current.files.length >= limits.messageFiles;
    const reasons: string[] = [];
    const surplus: string[] = [];
    setRefusals([]);
    setPending((others) => [...others, ...given]);
    useAddingCount.setState((count) => count + 1, true);
    for (const file of given) {
      try {
        const value = isFull() ? undefined : await (store ?? access.add)(file);
        const others = single ? [] : latest.current.files;
        if (!value || isFull()) surplus.push(file.name);
        else if (!others.some(({ id, name }) => id === value.id && name === value.name)) change([...others, value]);
      } catch (error) {
        reasons.push(
          error instanceof FlowError ? describeFailure(error.failure) : t('unreadable', { name: file.name }),
        );
      }
      setPending((all) => all.filter((other) => other !== file));
    }
    useAddingCount.setState((count) => count - 1, true);
    if (surplus.length > 0) reasons.push(t('tooMany', { limit: limits.messageFiles, names: surplus.join(', ') }));
    setRefusals((others) => [...others, ...reasons]);
  }

  function onPaste(event: ClipboardEvent): void {
    const { files: pasted, types } = event.clipboardData;
    // Office programs copy text together with a picture of it, and then the text is what was meant.
    const isText = types.includes('text/plain') && types.includes('text/html');
    if (event.defaultPrevented || pasted.length === 0 || isText) return;
    event.preventDefault();
    void add([...pasted]);
  }

  const { over, handlers } = useFileDrop((dropped) => void add(dropped));
  return {
    files,
    adding: pending.map(({ name }) => name),
    refusals,
    dismiss: () => setRefusals([]),
    pick: () => void pickFiles({ multiple: !single }).then(add),
    remove(index) {
      setRefusals([]);
      change(files.toSpliced(index, 1));
    },
    over,
    handlers: { ...handlers, onPaste },
  };
}
