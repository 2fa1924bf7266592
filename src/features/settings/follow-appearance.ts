import { setLanguage, type LanguageChoice } from '../../i18n/language.ts';
import { setTheme, type Theme } from '../../ui/theme.ts';

// A language or theme chosen in another tab applies here too.
addEventListener('storage', ({ key, newValue }) => {
  if (key === 'tabloom.theme' && newValue) setTheme(JSON.parse(newValue) as Theme);
  if (key === 'tabloom.language' && newValue) void setLanguage(JSON.parse(newValue) as LanguageChoice);
});
