import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { bootLibrary } from '../features/library/boot.ts';
import { setLanguage, useLanguage, useLanguageChoice } from '../i18n/language.ts';
import '../ui/theme.css';
import '../ui/theme.ts';
import { App } from './app.tsx';

async function start(): Promise<void> {
  useLanguage.subscribe(() => void import('./all-errors.ts'));
  await setLanguage(useLanguageChoice.getState());
  await bootLibrary();
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <App />
    </StrictMode>,
  );

  const { handleShortcut } = await import('../features/commands/shortcuts.ts');
  window.addEventListener('keydown', handleShortcut);
  // The page works without it, as in a private window that refuses service workers.
  if (import.meta.env.PROD) await (await import('./offline.ts')).workOffline().catch(console.warn);
}

void start();
