import { useEffect, type ComponentType, type ReactNode } from 'react';
import { create } from 'zustand';

/** How long the first screen has the network and the main thread to itself. */
export const headStartMs = 1000;

/**
 * A component that loads when it is first shown, and appears the moment it has.
 * With `lazy`, React would hold it back until 300 ms after its Suspense boundary showed the fallback.
 */
export function onDemand<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  Fallback: ComponentType<Props> = () => null,
): ComponentType<Props> {
  const useLoaded = create<{ Shown: ComponentType<Props>; error?: unknown }>(() => ({ Shown: Fallback }));
  let loading: Promise<void> | undefined;
  return function OnDemand(props: Props): ReactNode {
    const { Shown, error } = useLoaded();
    useEffect(() => {
      loading ??= load().then(
        (loaded) => useLoaded.setState({ Shown: loaded }),
        (failure: unknown) => useLoaded.setState({ error: failure }),
      );
    }, []);
    if (error) throw error;
    return <Shown {...props} />;
  };
}
