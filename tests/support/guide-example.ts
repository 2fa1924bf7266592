import { readFileSync } from 'node:fs';

/** A guide's first code block in this language, less the indent that it has inside a list. */
export function exampleIn(guide: string, language: string): string {
  const page = readFileSync(`docs/guides/${guide}.md`, 'utf8');
  const [, indent, code] = new RegExp(`^( *)\`\`\`${language}\\n(.*?)^ *\`\`\``, 'ms').exec(page)!;
  return code.replace(new RegExp(`^${indent}`, 'gm'), '');
}
