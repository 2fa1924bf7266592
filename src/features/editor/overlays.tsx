import { lazy, Suspense, type ComponentType, type ReactNode } from 'react';
import { create } from 'zustand';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';

const useOverlays = create<{ key: number; render: () => ReactNode }[]>(() => []);
let opened = 0;

type ResultOf<Props> = Props extends { onClose: (...result: infer Given) => void } ? Given[0] : never;

/**
 * Loads a dialog on demand and shows it until it calls `onClose`, whose argument is the result:
 * `await openOverlay(async () => (await import('./x-dialog.tsx')).XDialog, { flowId })`.
 */
export function openOverlay<Props extends { onClose: (result: never) => void }>(
  load: () => Promise<ComponentType<Props>>,
  props: Omit<NoInfer<Props>, 'onClose'>,
): Promise<ResultOf<Props>> {
  const key = ++opened;
  const Overlay = lazy(async () => ({ default: (await load()) as unknown as ComponentType<object> })) as ComponentType<{
    onClose: unknown;
  }>;
  return new Promise((resolve) => {
    const onClose = (result: ResultOf<Props>): void => {
      useOverlays.setState((all) => all.filter((overlay) => overlay.key !== key), true);
      resolve(result);
    };
    useOverlays.setState((all) => [...all, { key, render: () => <Overlay {...props} onClose={onClose} /> }], true);
  });
}

export function OverlayHost(): ReactNode {
  return useOverlays().map(({ key, render }) => (
    <ErrorBoundary key={key}>
      <Suspense>{render()}</Suspense>
    </ErrorBoundary>
  ));
}
