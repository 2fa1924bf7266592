import { createStore } from 'zustand/vanilla';
import { createPreference } from '../ui/preference.ts';
import { changeLanguage, currentLanguage, type Language } from './messages.ts';

export type LanguageChoice = Language | 'browser';

/** Each in its own tongue, so that it can be found by someone who cannot read the current one. */
export const languageNames: Record<Language, string> = { en: 'English', zh: '简体中文' };

export const useLanguageChoice = createPreference<LanguageChoice>('language', 'browser');

/** The language on screen. The page renders anew when it changes. */
export const languageStore = createStore<Language>(currentLanguage);

export async function setLanguage(choice: LanguageChoice): Promise<void> {
  useLanguageChoice.setState(choice, true);
  const preferred = navigator.languages.find((tag) => /^(?:en|zh)\b/.test(tag));
  const language = choice !== 'browser' ? choice : preferred?.startsWith('zh') ? 'zh' : 'en';
  await changeLanguage(language);
  document.documentElement.lang = language === 'zh' ? 'zh-CN' : 'en';
  languageStore.setState(language, true);
}
