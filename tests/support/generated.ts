import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect } from 'vitest';

/** A Markdown table. Bars and line breaks in a cell would end it, so they are escaped or become spaces. */
export function table(head: string[], rows: (string | number)[][]): string {
  const cell = (value: string | number) => String(value).replaceAll('|', '\\|').replaceAll('\n', ' ');
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
}

/** Puts each part between `<!-- generated: NAME -->` and the next `<!-- end -->`. */
export function withParts(text: string, parts: Record<string, string>): string {
  for (const [name, part] of Object.entries(parts)) {
    const mark = `<!-- generated: ${name} -->`;
    const start = text.indexOf(mark);
    const end = text.indexOf('<!-- end -->', start);
    if (start < 0 || end < 0) throw new Error(`The page needs "${mark}", followed by "<!-- end -->".`);
    text = `${text.slice(0, start)}${mark}\n\n${part}\n\n${text.slice(end)}`;
  }
  return text;
}

/**
 * Fails unless the marked parts of a page of the manual are as given; `vitest -u` rewrites them. The page is the
 * snapshot, so pass all of its parts in one call.
 */
export async function expectGenerated(page: string, parts: Record<string, string>): Promise<void> {
  const filepath = resolve(page);
  const text = withParts(readFileSync(filepath, 'utf8'), parts);
  await expect(await format(text, { ...(await resolveConfig(filepath)), filepath })).toMatchFileSnapshot(filepath);
}
