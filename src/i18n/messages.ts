import { createInstance } from 'i18next';
import { wordings, type Failure, type ValuesOf, type Wording } from '../core/failure.ts';

export type Language = 'en' | 'zh';

const i18n = createInstance();
void i18n.init({
  lng: 'en',
  resources: {},
  initAsync: false,
  // React escapes text. Double braces are left to references, which messages pass as values.
  interpolation: { prefix: '{', suffix: '}', escapeValue: false },
});

export function currentLanguage(): Language {
  return i18n.language as Language;
}

export async function changeLanguage(language: Language): Promise<void> {
  await i18n.changeLanguage(language);
}

function register(group: string, key: string, [english, chinese]: Wording): void {
  i18n.addResource('en', group, key, english);
  i18n.addResource('zh', group, key, chinese);
}

type Singular<Key> = Key extends `${infer Base}_one` ? Base : Key;

export type Translate<T extends Record<string, Wording>> = <Key extends keyof T & string>(
  key: Singular<Key> extends Key ? Key : never,
  ...values: ValuesOf<T[Key][0], string | number>
) => string;

/**
 * Declares the interface text of one folder, in both languages, and returns its `t`.
 * A key `rows_one` beside `rows` is used when the value `count` is 1.
 * Call `t` while rendering, never at the top of a module: the page renders anew when the language changes.
 */
export function defineMessages<const T extends Record<string, Wording>>(group: string, texts: T): Translate<T> {
  for (const [key, wording] of Object.entries(texts)) register(group, key, wording);
  // A form asks for the same labels on every keystroke, and i18next's lookup is slow enough to show.
  const plain: Record<Language, Map<string, string>> = { en: new Map(), zh: new Map() };
  return (key, ...[values]) => {
    if (values) return translate(group, key, values);
    const known = plain[currentLanguage()];
    if (!known.has(key)) known.set(key, translate(group, key));
    return known.get(key)!;
  };
}

function translate(group: string, key: string, values: Record<string, string | number> = {}): string {
  const count = typeof values.count === 'number' ? values.count : undefined;
  return i18n.t(key, { ns: group, count, replace: values });
}

export function describeFailure({ code, values, message }: Failure): string {
  const wording = wordings.get(code);
  if (!wording || currentLanguage() === 'en') return message;
  const key = code.replaceAll('.', '-');
  register('failure', key, wording);
  const texts = Object.entries(values).map(([name, value]): [string, string | number] => [
    name,
    typeof value === 'object' ? describeFailure(value) : value,
  ]);
  return translate('failure', key, Object.fromEntries(texts));
}
