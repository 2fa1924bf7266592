import type { ComponentType, ReactNode } from 'react';
import { create } from 'zustand';
import { ErrorBoundary } from '../../ui/error-boundary.tsx';
import { reportError } from '../../workspace/notices.ts';

const useOverlays = create<{ key: number; Overlay: ComponentType<object>; props: object }[]>(() => []);
let opened = 0;

type ResultOf<Props> = Props extends { onClose: (...result: infer Given) => void } ? Given[0] : never;

/**
 * Loads a dialog on demand and shows it until it calls `onClose`, whose argument is the result:
 * `await openOverlay(async () => (await import('./x-dialog.tsx')).XDialog, { flowId })`.
 * One that fails to load, or is asked for again while it loads, counts as cancelled.
 */
export async function openOverlay<Props extends { onClose: (result: never) => void }>(
  load: () => Promise<ComponentType<Props>>,
  props: Omit<NoInfer<Props>, 'onClose'>,
): Promise<ResultOf<Props> | undefined> {
  const openedBefore = opened;
  const Overlay = (await load().catch(reportError)) as ComponentType<object> | undefined;
  const isRepeat = useOverlays.getState().some((other) => other.Overlay === Overlay && other.key > openedBefore);
  if (!Overlay || isRepeat) return undefined;
  const key = ++opened;
  return new Promise((resolve) => {
    const onClose = (result: ResultOf<Props>): void => {
      useOverlays.setState((all) => all.filter((overlay) => overlay.key !== key), true);
      resolve(result);
    };
    useOverlays.setState((all) => [...all, { key, Overlay, props: { ...props, onClose } }], true);
  });
}

export function OverlayHost(): ReactNode {
  return useOverlays().map(({ key, Overlay, props }) => (
    <ErrorBoundary key={key}>
      <Overlay {...props} />
    </ErrorBoundary>
  ));
}
