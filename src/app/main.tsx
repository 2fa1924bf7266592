import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { PromptHost } from '../ui/prompts.tsx';
import '../ui/theme.css';
import '../ui/theme.ts';
import { ToastHost } from '../ui/toast.tsx';

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <PromptHost />
    <ToastHost />
  </StrictMode>,
);
