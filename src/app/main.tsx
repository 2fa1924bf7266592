import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import '../ui/theme.css';
import { BasesPanel } from '../features/knowledge/index.ts';
import { bootLibrary } from '../features/library/index.ts';
import { askBeforeRepeat, askForInputs } from '../features/runs/index.ts';
import { showWaiting } from '../features/waiting/index.ts';
import { setKnowledgePanel } from '../features/settings/index.ts';
import { confirmTrust } from '../features/trust/index.ts';
import { guardDoubleClicks } from '../ui/double-clicks.ts';
import { toast } from '../ui/overlays/toast.tsx';
import { followAppearance } from '../workspace/appearance.ts';
import { resumeBatches } from '../workspace/batch/running.ts';
import { linkFolderIfAny } from '../workspace/folder/start.ts';
import { provideRunServices } from '../workspace/host.ts';
import { takeToken } from '../workspace/local/token.ts';
import { showNoticesWith } from '../workspace/notices.ts';
import { App } from './app.tsx';
import { explainFailedLoads } from '../ui/failed-loads.ts';

/** How long the first screen has the network and the main thread to itself. */
const headStartMs = 1000;

let handleShortcut: ((event: KeyboardEvent) => void) | undefined;

async function loadShortcuts(pressed?: KeyboardEvent): Promise<void> {
  ({ handleShortcut } = await import('./commands.ts'));
  if (pressed) handleShortcut(pressed);
}

async function loadTheRest(): Promise<void> {
  await Promise.all([loadShortcuts(), import('../i18n/all-errors.ts'), import('../ui/overlays/popups.tsx')]);
  (await import('../storage/sweep-files.ts')).keepSweeping();
  (await import('../workspace/release-files.ts')).keepReleasing();
  // The page works without it, as in a private window that refuses service workers.
  if (import.meta.env.PROD) await (await import('./offline.ts')).workOffline().catch(console.warn);
}

async function start(): Promise<void> {
  takeToken();
  showNoticesWith(toast);
  provideRunServices({
    pageHost: async (file) => (await import('./host.ts')).createPageHost(file),
    confirmTrust,
    askBeforeRepeat,
    askForInputs,
    showWaiting,
  });
  setKnowledgePanel(BasesPanel);
  followAppearance();
  explainFailedLoads();
  guardDoubleClicks();
  await bootLibrary();
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );
  resumeBatches();
  void linkFolderIfAny();
  addEventListener('keydown', (event) => (handleShortcut ? handleShortcut(event) : void loadShortcuts(event)));
  requestAnimationFrame(() => setTimeout(() => void loadTheRest(), headStartMs));
}

void start();
