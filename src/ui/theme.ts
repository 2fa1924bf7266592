import { createPreference } from './preference.ts';

export type Theme = 'system' | 'light' | 'dark';

/** The user's choice. The stylesheet follows the system unless `data-theme` is light or dark. */
export const useTheme = createPreference<Theme>('theme', 'system');
document.documentElement.dataset.theme = useTheme.getState();

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  useTheme.setState(theme, true);
}
