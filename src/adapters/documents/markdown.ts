import { type Chunk, toSections } from './chunks.ts';

export function markdownSections(source: string): Chunk[] {
  let lines: string[] = [];
  const parts = [{ level: 0, title: '', lines }];
  let fence = '';
  for (const line of source.split('\n')) {
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    const [, hashes, rest = ''] = /^ {0,3}(#{1,6})[ \t](.*)/s.exec(line) ?? [];
    const above = lines.at(-1)?.trim();
    if (fence || marks) {
      if (marks && !fence) fence = marks;
      else if (marks?.startsWith(fence) && line.trim() === marks) fence = '';
      lines.push(line);
    } else if (hashes) {
      parts.push({ level: hashes.length, title: rest.trim().replace(/\s#+$/, '').trim(), lines: (lines = []) });
    } else if (/^(?:=+|-{2,})\s*$/.test(line) && above && !lines.at(-2)?.trim()) {
      lines.pop();
      parts.push({ level: line.startsWith('=') ? 1 : 2, title: above, lines: (lines = []) });
    } else lines.push(line);
  }
  return toSections(parts.map(({ level, title, lines }) => ({ level, title, text: lines.join('\n') })));
}
