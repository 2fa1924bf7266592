import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { createPortal } from 'react-dom';
import { create } from 'zustand';
import { Button, IconButton } from '../controls/button.tsx';
import { useOpenDialogs } from './dialog.tsx';
import { t } from '../messages.ts';

const icons = {
  neutral: <Info className="text-muted" />,
  success: <CircleCheck className="text-success" />,
  warning: <TriangleAlert className="text-warning" />,
  danger: <CircleAlert className="text-danger" />,
};

interface ToastOptions {
  tone?: keyof typeof icons;
  action?: { label: string; onSelect: () => void };
  /** Infinity keeps it until dismissed, which is the default for an error. */
  durationMs?: number;
}

type Toast = ToastOptions & { id: number; message: string };

const useToasts = create<Toast[]>(() => []);
let shown = 0;

function dismiss(id: number): void {
  useToasts.setState((toasts) => toasts.filter((other) => other.id !== id), true);
}

/** Shows a message, replacing one with the same text. Returns a function that dismisses it. */
export function toast(message: string, options: ToastOptions = {}): () => void {
  const id = shown++;
  useToasts.setState(
    (toasts) => [...toasts.filter((other) => other.message !== message), { id, message, ...options }],
    true,
  );
  return () => dismiss(id);
}

function ToastCard({ id, message, tone = 'neutral', action, durationMs }: Toast): ReactNode {
  const [held, setHeld] = useState(false);
  const lifetime = durationMs ?? (tone === 'danger' ? Infinity : action ? 10_000 : 5000);
  useEffect(() => {
    if (held || lifetime === Infinity) return;
    const timer = setTimeout(() => dismiss(id), lifetime);
    return () => clearTimeout(timer);
  }, [id, held, lifetime]);

  return (
    <div
      role={tone === 'danger' ? 'alert' : 'status'}
      className="pointer-events-auto flex max-w-lg animate-appear items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-float"
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
    >
      {icons[tone]}
      <span className="min-w-0 wrap-anywhere whitespace-pre-line">{message}</span>
      {action && (
        <Button
          size="sm"
          onClick={() => {
            dismiss(id);
            action.onSelect();
          }}
        >
          {action.label}
        </Button>
      )}
      <IconButton size="sm" icon={X} label={t('dismiss')} onClick={() => dismiss(id)} />
    </div>
  );
}

/** When the whole page renders anew, the dialog that it was to move into is already gone. */
function raise(element: HTMLElement | null): void {
  if (element?.isConnected) element.showPopover();
}

/** Render it once. It moves into the topmost dialog, outside which nothing can be clicked. */
export function ToastHost(): ReactNode {
  const toasts = useToasts();
  const dialog = useOpenDialogs((open) => open.at(-1));
  return createPortal(
    <div
      ref={raise}
      popover="manual"
      aria-live="polite"
      className="pointer-events-none inset-x-0 top-auto bottom-5 mx-auto flex flex-col items-center gap-2 overflow-visible bg-transparent text-ink"
    >
      {toasts.slice(-4).map((item) => (
        <ToastCard key={item.id} {...item} />
      ))}
    </div>,
    dialog ?? document.body,
  );
}
