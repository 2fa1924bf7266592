import type { Chunk } from './chunks.ts';

/** A heading (level 1 to 6) and the text up to the next one. Level 0 is the text before any heading. */
export type Part = { level: number; title: string; text: string };

const titleLength = 120;

/** Names each part by the headings above it. */
export function toSections(parts: Part[]): Chunk[] {
  let trail: Part[] = [];
  return parts.map((part, index) => {
    trail = [...trail.filter(({ level }) => level < part.level), part];
    const titles = trail.map(({ title }) => title.slice(0, titleLength)).filter(Boolean);
    // A title is also text when it would otherwise be lost: cut short, or with nothing under it.
    const isBare = part.text.trim() === '' && (parts[index + 1]?.level ?? 0) <= part.level;
    const text = isBare || part.title.length > titleLength ? `${part.title}\n\n${part.text}` : part.text;
    return titles.length > 0 ? { text, heading: titles.join(' › ') } : { text };
  });
}
