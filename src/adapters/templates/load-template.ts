import { FlowError, toFailure } from '../../core/failure.ts';
import { own } from '../../core/json.ts';
import type { Language } from '../../i18n/messages.ts';
import type { TemplateId } from './catalogue.ts';
import { errors } from './errors.ts';

/** Fetches a template's flow file from under the page's base. Like any file, it has yet to be validated. */
export async function loadTemplate(id: TemplateId, language: Language, base: URL): Promise<unknown> {
  try {
    const [response, table] = await Promise.all([
      fetch(new URL(`templates/${id}.tabloom.json`, base)),
      language === 'zh' ? import('./chinese.ts') : undefined,
    ]);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return JSON.parse(await response.text(), (_key, value: unknown) =>
      table && typeof value === 'string' ? translate(value, table.chinese) : value,
    );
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
