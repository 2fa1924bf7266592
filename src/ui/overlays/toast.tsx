import { Toast } from '@base-ui/react/toast';
import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Button, IconButton } from '../controls/button.tsx';
import { t } from '../messages.ts';
import { useOpenDialogs } from './dialog.tsx';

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

const manager = Toast.createToastManager<ToastOptions>();

/** The manager drops what it is given before the host is mounted, such as an error while the page starts. */
let markMounted: () => void;
const mounted = new Promise<void>((resolve) => (markMounted = resolve));

/** Shows a message, replacing one with the same text. Returns a function that dismisses it. */
export function toast(message: string, data: ToastOptions = {}): () => void {
  const lifetime = data.durationMs ?? (data.tone === 'danger' ? Infinity : data.action ? 10_000 : 5000);
  const timeout = lifetime === Infinity ? 0 : lifetime;
  void mounted.then(() => manager.add({ id: message, description: message, timeout, data }));
  return () => void mounted.then(() => manager.close(message));
}

function ToastList(): ReactNode {
  const { toasts, close } = Toast.useToastManager<ToastOptions>();
  return toasts.map((item) => {
    const { tone = 'neutral', action } = item.data ?? {};
    return (
      <Toast.Root
        key={item.id}
        toast={item}
        role={tone === 'danger' ? 'alert' : 'status'}
        aria-modal={undefined}
        // No swiping, so that the text can be selected.
        swipeDirection={[]}
        className="flex max-w-[min(32rem,100%)] animate-appear items-center gap-2 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3 shadow-float data-limited:hidden"
      >
        {icons[tone]}
        <span className="min-w-0 wrap-anywhere whitespace-pre-line">{item.description}</span>
        {action && (
          <Button
            size="sm"
            onClick={() => {
              close(item.id);
              action.onSelect();
            }}
          >
            {action.label}
          </Button>
        )}
        <IconButton size="sm" icon={X} label={t('dismiss')} onClick={() => close(item.id)} />
      </Toast.Root>
    );
  });
}

/** Render it once. It is not loaded on demand, since it also reports the files that fail to load. */
export function ToastHost(): ReactNode {
  const dialog = useOpenDialogs((open) => open.at(-1));
  useEffect(() => markMounted(), []);
  return (
    <Toast.Provider toastManager={manager} limit={4}>
      <Toast.Portal container={dialog}>
        <Toast.Viewport
          aria-label={t('notifications')}
          className="pointer-events-none fixed inset-x-2 bottom-16 z-45 flex flex-col-reverse items-center gap-2 outline-none *:pointer-events-auto max-sm:top-13 max-sm:bottom-auto max-sm:flex-col"
        >
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}
