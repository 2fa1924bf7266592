import { languageChoice, showLanguage, showTheme, themeChoice } from '../workspace/appearance.ts';

/** The page is inside another, as in the bubble that `embed.ts` draws. */
export const isFramed = window.parent !== window;

const asked = new URLSearchParams(location.search);

/** The page around this one has a bubble to close. */
export const isBubble = isFramed && asked.has('bubble');

/** These messages hold nothing but their name, so any parent may hear them. */
export function tellParent(message: 'tabloom-ready' | 'tabloom-close'): void {
  if (isBubble) window.parent.postMessage(message, '*');
}

/** Takes the language and theme that the embedding site asks for, unless the visitor has chosen their own. */
export function followFrame(): void {
  const [language, theme] = [asked.get('lang'), asked.get('theme')];
  if (languageChoice.getState() === 'browser' && (language === 'en' || language === 'zh')) showLanguage(language);
  if (themeChoice.getState() === 'system' && (theme === 'light' || theme === 'dark')) showTheme(theme);
  addEventListener('keydown', ({ key, isComposing, defaultPrevented }) => {
    if (key === 'Escape' && !isComposing && !defaultPrevented) tellParent('tabloom-close');
  });
}
