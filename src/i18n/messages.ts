import { fill, wordings, type Failure, type ValuesOf, type Wording } from '../core/failure.ts';

export type Language = 'en' | 'zh';

let language: Language = 'en';

export function currentLanguage(): Language {
  return language;
}

export function changeLanguage(next: Language): void {
  language = next;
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
export function defineMessages<const T extends Record<string, Wording>>(texts: T): Translate<T> {
  return (key, ...[given]) => {
    const values: Failure['values'] | undefined = given;
    const [english, chinese] = (values?.count === 1 && texts[`${key}_one`]) || (texts[key] as Wording);
    const text = language === 'en' ? english : chinese;
    return values ? fill(text, values) : text;
  };
}

export function describeFailure({ code, values, message }: Failure): string {
  const wording = wordings.get(code);
  return wording && language === 'zh' ? fill(wording[1], values, describeFailure) : message;
}
