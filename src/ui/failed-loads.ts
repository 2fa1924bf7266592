import { t } from './messages.ts';
import { toast } from './overlays/toast.tsx';

/** A deploy removes the files that an open page has yet to load. Each browser words that failure in its own way. */
export function explainFailedLoads(): void {
  addEventListener('vite:preloadError', ({ payload }) => {
    console.warn(payload.message);
    // The same error goes on to whatever asked for the file, which shows its message.
    payload.message = t('notLoaded');
    const action = { label: t('reload'), onSelect: () => location.reload() };
    // Later, so that it replaces the asker's toast, which has no button.
    setTimeout(() => toast(t('notLoaded'), { tone: 'danger', action }));
  });
}
