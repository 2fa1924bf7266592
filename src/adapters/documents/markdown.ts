import type { Chunk } from './chunks.ts';
import { toSections } from './outline.ts';

export function markdownSections(source: string): Chunk[] {
  const parts = [{ level: 0, title: '', lines: [] as string[] }];
  let fence = '';
  for (const line of source.split('\n')) {
    const { lines } = parts.at(-1)!;
    const marks = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    const hashes = /^ {0,3}(#{1,6})[ \t]/.exec(line);
    if (fence || marks) {
      if (!fence) fence = marks!;
      else if (marks?.startsWith(fence) && line.trim() === marks) fence = '';
      lines.push(line);
    } else if (hashes) {
      const title = line.slice(hashes[0].length).trim().replace(/\s#+$/, '').trim();
      parts.push({ level: hashes[1]!.length, title, lines: [] });
    } else if (/^(?:=+|-{2,})\s*$/.test(line) && lines.at(-1)?.trim() && !lines.at(-2)?.trim()) {
      parts.push({ level: line.startsWith('=') ? 1 : 2, title: lines.pop()!.trim(), lines: [] });
    } else lines.push(line);
  }
  return toSections(parts.map(({ level, title, lines }) => ({ level, title, text: lines.join('\n') })));
}
