import { create } from 'zustand';

export type Theme = 'system' | 'light' | 'dark';

const STORAGE_KEY = 'tabloom.theme';

/** The user's choice. The stylesheet follows the system unless `data-theme` is light or dark. */
export const useTheme = create<Theme>(() => (localStorage.getItem(STORAGE_KEY) as Theme | null) ?? 'system');
document.documentElement.dataset.theme = useTheme.getState();

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
  localStorage.setItem(STORAGE_KEY, theme);
}
