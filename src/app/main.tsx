import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { bootLibrary } from '../features/library/boot.ts';
import '../ui/theme.css';
import '../ui/theme.ts';
import { App } from './app.tsx';

void bootLibrary().then(() =>
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
);
