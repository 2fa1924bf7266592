import { javascriptLanguage } from '@codemirror/lang-javascript';
import { jsonLanguage } from '@codemirror/lang-json';
import type { Diagnostic } from '@codemirror/lint';
import { t } from '../messages.ts';
import type { Language, Mark } from './props.ts';

const parsers = { javascript: javascriptLanguage.parser, json: jsonLanguage.parser };

/** The first syntax error only: later ones mostly follow from it. */
export function syntaxErrors(
  text: string,
  language: Exclude<Language, 'text'>,
  marks: readonly Mark[] = [],
): Diagnostic[] {
  if (text.trim() === '') return [];
  const characters = text.split('');
  for (const { from, to } of marks) characters.fill('1', from, to);
  const cursor = parsers[language].parse(characters.join('')).cursor();
  while (cursor.next()) {
    if (!cursor.type.isError) continue;
    const { from, to } = cursor;
    const message = to > from ? t('unexpected', { text: text.slice(from, Math.min(to, from + 30)) }) : t('incomplete');
    return [{ from, to, message, severity: 'error' }];
  }
  return [];
}
