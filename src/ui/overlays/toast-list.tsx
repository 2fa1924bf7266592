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

export interface ToastOptions {
  tone?: keyof typeof icons;
  action?: { label: string; onSelect: () => void };
  /** Infinity keeps it until dismissed, which is the default for an error. */
  durationMs?: number;
}

const manager = Toast.createToastManager<ToastOptions>();
export type ToastManager = typeof manager;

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

/** Hands over its manager once it is mounted. Before that, the manager would drop what it is given. */
export function Toasts({ onMounted }: { onMounted: (manager: ToastManager) => void }): ReactNode {
  const dialog = useOpenDialogs((open) => open.at(-1));
  useEffect(() => onMounted(manager), [onMounted]);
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
