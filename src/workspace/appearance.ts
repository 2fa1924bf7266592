import { createStore } from 'zustand/vanilla';
import { changeLanguage, currentLanguage, type Language } from '../i18n/messages.ts';
import { createPreference, watchPreference } from '../storage/preferences.ts';

export type Theme = 'system' | 'light' | 'dark';
export type LanguageChoice = Language | 'browser';

/** Each in its own language, so that someone who cannot read the current one can find theirs. */
export const languageNames: Record<Language, string> = { en: 'English', zh: '简体中文' };

export const themeChoice = createPreference<Theme>('theme', 'system');
export const languageChoice = createPreference<LanguageChoice>('language', 'browser');

/** The language on screen. The page renders anew when it changes. */
export const languageStore = createStore<Language>(currentLanguage);

/** The stylesheet follows the system unless `data-theme` is light or dark. */
export function showTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
}

export function setTheme(theme: Theme): void {
  showTheme(theme);
  themeChoice.setState(theme, true);
}

export function setLanguage(choice: LanguageChoice): void {
  languageChoice.setState(choice, true);
  showLanguage(choice);
}

export function showLanguage(choice: LanguageChoice): void {
  const preferred = navigator.languages.find((tag) => /^(?:en|zh)\b/.test(tag));
  const language = choice !== 'browser' ? choice : preferred?.startsWith('zh') ? 'zh' : 'en';
  changeLanguage(language);
  document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en';
  languageStore.setState(language, true);
}

/** Applies the stored theme and language, and from then on those chosen in other tabs. */
export function followAppearance(): void {
  watchPreference('theme', setTheme);
  watchPreference('language', setLanguage);
  setTheme(themeChoice.getState());
  setLanguage(languageChoice.getState());
}
