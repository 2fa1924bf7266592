import { toast } from '../ui/overlays/toast.tsx';
import { wouldLoseWork } from '../workspace/library/save-state.ts';
import { attempt } from '../workspace/notices.ts';
import { t } from './messages.ts';

/** Every tab holds it, shared, for as long as it is open. */
const tabLock = 'tabloom.tab';

/** Installs the service worker that keeps the page for use without a network, and offers its updates. */
export async function workOffline(): Promise<void> {
  if (!('serviceWorker' in navigator)) return;
  void navigator.locks.request(tabLock, { mode: 'shared' }, () => new Promise(() => undefined));
  const registration = await navigator.serviceWorker.register('sw.js');
  const offerIfReady = (): void => {
    if (registration.waiting && navigator.serviceWorker.controller) offer(t('update'), registration.waiting);
  };
  registration.addEventListener('updatefound', () =>
    registration.installing?.addEventListener('statechange', offerIfReady),
  );
  registration.installing?.addEventListener('statechange', offerIfReady);
  offerIfReady();
}

function offer(message: string, update: ServiceWorker): void {
  toast(message, { durationMs: 30_000, action: { label: t('reload'), onSelect: () => attempt(() => apply(update)) } });
}

/**
 * Updates only when the user asks and no other tab is open: another tab would lose the files of its own version, which
 * it loads on demand.
 */
async function apply(update: ServiceWorker): Promise<void> {
  const { held = [] } = await navigator.locks.query();
  const alone = held.filter(({ name }) => name === tabLock).length === 1;
  if (!alone || wouldLoseWork()) return offer(t('updateBusy'), update);
  navigator.serviceWorker.addEventListener('controllerchange', () => location.reload());
  update.postMessage({ type: 'SKIP_WAITING' });
}
