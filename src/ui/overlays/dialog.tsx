import { X } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { create } from 'zustand';
import { Button, IconButton, type ButtonProps } from '../controls/button.tsx';
import { t } from '../messages.ts';

/** The open dialogs, topmost last. Everything outside the topmost is inert. */
export const useOpenDialogs = create<HTMLDialogElement[]>(() => []);

const widths = { sm: 'w-100', md: 'w-140', lg: 'w-200', xl: 'h-[85dvh] w-280' };
const fields = 'input:enabled, textarea:enabled, select:enabled, [contenteditable]';

interface DialogProps {
  title: string;
  onClose: () => void;
  size?: keyof typeof widths;
  /** Without header or padding, near the top of the page: for a palette. */
  bare?: boolean;
  footer?: ReactNode;
  /** The main button. It comes with Cancel, after `footer`. */
  confirm?: ButtonProps;
  children?: ReactNode;
}

/** A modal that is open for as long as it is rendered. */
export function Dialog({ title, onClose, size = 'md', bare, footer, confirm, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const pressedBackdrop = useRef(false);

  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return undefined;
    dialog.showModal();
    const first = dialog.querySelector<HTMLElement>('[data-autofocus]') ?? dialog.querySelector<HTMLElement>(fields);
    (first ?? dialog).focus();
    useOpenDialogs.setState((open) => [...open, dialog], true);
    return () => {
      dialog.close();
      useOpenDialogs.setState((open) => open.filter((other) => other !== dialog), true);
    };
  }, []);

  return (
    <dialog
      ref={ref}
      aria-label={title}
      tabIndex={-1}
      className={`popup fixed inset-0 mx-auto flex-col overflow-hidden rounded-xl bg-surface backdrop:bg-[#00000059] open:flex ${widths[size]} ${bare ? 'mt-[14dvh] max-h-[72dvh]' : 'my-auto max-h-[88dvh]'}`}
      onKeyDown={(event) => event.stopPropagation()}
      onPointerDown={(event) => {
        pressedBackdrop.current = event.target === event.currentTarget;
      }}
      onClick={(event) => {
        if (!pressedBackdrop.current || event.target !== event.currentTarget) return;
        // A stray click must not discard what was entered.
        if (bare || !event.currentTarget.querySelector(fields)) onClose();
      }}
      onCancel={(event) => {
        // A dismissed file picker and a nested dialog send this event too.
        if (event.target !== event.currentTarget) return;
        event.preventDefault();
        onClose();
      }}
    >
      {!bare && (
        <div className="flex shrink-0 items-start justify-between gap-4 pt-3 pr-3 pb-1 pl-4">
          <h2 className="min-w-0 pt-0.5 text-lg font-semibold wrap-anywhere">{title}</h2>
          <IconButton icon={X} label={t('close')} onClick={() => onClose()} />
        </div>
      )}
      <div className={`flex min-h-0 flex-auto flex-col ${bare ? '' : 'gap-3 overflow-auto px-4 pt-1 pb-4'}`}>
        {children}
      </div>
      {(footer || confirm) && (
        <div className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t px-4 py-3">
          {footer}
          {confirm && <Button onClick={() => onClose()}>{t('cancel')}</Button>}
          {confirm && <Button variant="primary" {...confirm} />}
        </div>
      )}
    </dialog>
  );
}
