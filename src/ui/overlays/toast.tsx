import { useEffect, type ReactNode } from 'react';
import { create } from 'zustand';
import { ErrorBoundary } from '../error-boundary.tsx';
import { headStartMs, onDemand } from '../on-demand.tsx';
import type { ToastManager, ToastOptions } from './toast-list.tsx';

const Toasts = onDemand(async () => (await import('./toast-list.tsx')).Toasts);
const useWanted = create(() => false);

let onMounted: (manager: ToastManager) => void;
const mounted = new Promise<ToastManager>((resolve) => (onMounted = resolve));

/** Shows a message, replacing one with the same text. Returns a function that dismisses it. */
export function toast(message: string, data: ToastOptions = {}): () => void {
  const lifetime = data.durationMs ?? (data.tone === 'danger' ? Infinity : data.action ? 10_000 : 5000);
  const timeout = lifetime === Infinity ? 0 : lifetime;
  useWanted.setState(true);
  void mounted.then((manager) => manager.add({ id: message, description: message, timeout, data }));
  return () => void mounted.then((manager) => manager.close(message));
}

/** Render it once. It loads soon even if there is no message, since it also reports the files that fail to load. */
export function ToastHost(): ReactNode {
  useEffect(() => {
    const timer = setTimeout(() => useWanted.setState(true), headStartMs);
    return () => clearTimeout(timer);
  }, []);
  return (
    useWanted() && (
      <div className="fixed inset-x-0 bottom-0 z-45">
        <ErrorBoundary>
          <Toasts onMounted={onMounted} />
        </ErrorBoundary>
      </div>
    )
  );
}
