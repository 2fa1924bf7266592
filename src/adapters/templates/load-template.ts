import { FlowError, toFailure } from '../../core/failure.ts';
import { own } from '../../core/json.ts';
import type { Language } from '../../i18n/messages.ts';
import type { TemplateId } from './catalogue.ts';
import { errors } from './errors.ts';

/** Fetches a template's flow file from under the page's base. Like any file, it has yet to be validated. */
export async function loadTemplate(id: TemplateId, language: Language, base: URL): Promise<unknown> {
  const fetchText = async (path: string): Promise<string> => {
    const response = await fetch(new URL(path, base));
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response.text();
  };
  try {
    // The files are in English. Another language has one table, from each English text to its own.
    const [file, texts] = await Promise.all([
      fetchText(`templates/${id}.tabloom.json`),
      language === 'en' ? '{}' : fetchText(`locales/templates.${language}.json`),
    ]);
    const table = JSON.parse(texts) as Record<string, string>;
    return JSON.parse(file, (_key, value: unknown) => (typeof value === 'string' ? translate(value, table) : value));
  } catch (error) {
    throw new FlowError(errors.unavailable({ id, reason: toFailure(error) }));
  }
}

/** Text in single quotes is translated too, which reaches messages in code and names in references like `$('Chat')`. */
function translate(text: string, table: Record<string, string>): string {
  return (
    own(table, text) ?? text.replace(/'([^'\n]*)'/g, (_all, quoted: string) => `'${own(table, quoted) ?? quoted}'`)
  );
}
