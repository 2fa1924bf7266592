import { Fragment, StrictMode, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { useStore } from 'zustand';
import './player.css';
import { toFailure } from '../core/failure.ts';
import { OverlayHost } from '../features/editor/index.ts';
import { guardDoubleClicks } from '../ui/double-clicks.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { explainFailedLoads } from '../ui/failed-loads.ts';
import { PromptHost } from '../ui/overlays/prompts.tsx';
import { toast, ToastHost } from '../ui/overlays/toast.tsx';
import { followAppearance, languageStore } from '../workspace/appearance.ts';
import { showNoticesWith } from '../workspace/notices.ts';
import { AppPage } from './app-page.tsx';
import { followFrame } from './frame.ts';
import { Loading, Unopened } from './screens.tsx';
import { openServed, type Screen } from './served.tsx';
import { Session } from './session.ts';

const reactRoot = createRoot(document.getElementById('root')!);

function Page({ screen }: { screen: Screen }): ReactNode {
  return (
    <>
      <Fragment key={useStore(languageStore)}>
        <ErrorBoundary>{screen()}</ErrorBoundary>
        <OverlayHost />
        <PromptHost />
      </Fragment>
      <ToastHost />
    </>
  );
}

function show(screen: Screen): void {
  reactRoot.render(
    <StrictMode>
      <Page screen={screen} />
    </StrictMode>,
  );
}

/** A failure from a server or a worker arrives without the module that raised it, yet must be translated. */
async function loadWordings(): Promise<void> {
  if (languageStore.getState() === 'en') return;
  await import('../i18n/all-errors.ts').catch(console.warn);
}

async function openLink(): Promise<Screen> {
  // Another link in the same tab changes only the fragment.
  addEventListener('hashchange', () => new URLSearchParams(location.hash.slice(1)).has('app') && location.reload());
  const session = new Session(await (await import('./link/open-link.ts')).openLink());
  return () => <AppPage session={session} />;
}

async function start(): Promise<void> {
  showNoticesWith(toast);
  followAppearance();
  followFrame();
  explainFailedLoads();
  guardDoubleClicks();
  languageStore.subscribe(() => void loadWordings());
  show(() => <Loading />);
  // A served page never runs a link's flow, which could then call the server as its owner.
  const isServed = document.querySelector('meta[name=tabloom-served]') !== null;
  try {
    show(await (isServed ? openServed(show) : openLink()));
  } catch (error) {
    show(() => <Unopened failure={toFailure(error)} />);
  }
  await loadWordings();
}

void start();
