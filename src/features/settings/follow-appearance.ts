import { setLanguage, type LanguageChoice } from '../../i18n/language.ts';
import { setTheme, type Theme } from '../../ui/theme.ts';

// Not the event's value, which may be out of date: setting that would store it again, over the newer choice.
const stored = (key: string): unknown => JSON.parse(localStorage.getItem(key) ?? 'null');

// A language or theme chosen in another tab applies here too.
addEventListener('storage', ({ key }) => {
  if (key === 'tabloom.theme' && stored(key)) setTheme(stored(key) as Theme);
  if (key === 'tabloom.language' && stored(key)) void setLanguage(stored(key) as LanguageChoice);
});
