import { Parser } from 'htmlparser2';
import type { Reading } from './document.ts';

const unseen = /^(?:script|style|title|template|noscript|svg|nav)$/;
const paragraphs =
  /^(?:p|div|section|article|main|header|footer|aside|blockquote|pre|table|ul|ol|dl|figure|details|hr)$/;
const lines = /^(?:br|li|dt|dd|tr|caption|figcaption|summary|option|address)$/;
const cells = /^t[dh]$/;
const headings = /^h[1-6]$/;

export function readHtml(source: string): Reading {
  let part = { level: 0, title: '', text: '' };
  const parts = [part];
  const inside = { unseen: 0, pre: 0, cell: 0, heading: 0 };
  let gap = '';

  function cross(tag: string, step: 1 | -1): void {
    if (unseen.test(tag)) inside.unseen += step;
    if (inside.unseen > 0) return;
    if (tag === 'pre') inside.pre += step;
    if (headings.test(tag)) {
      inside.heading += step;
      if (step === 1) parts.push((part = { level: Number(tag[1]), title: '', text: '' }));
    } else if (cells.test(tag)) {
      inside.cell += step;
      if (step === 1) gap = gap.includes('\n') ? gap : ' | ';
    } else if (paragraphs.test(tag) || lines.test(tag)) {
      // Word wraps every cell in a paragraph, which must not break the row.
      if (inside.heading > 0 || (inside.cell > 0 && tag !== 'tr')) gap ||= ' ';
      else if (gap !== '\n\n') gap = lines.test(tag) ? '\n' : '\n\n';
    }
  }

  function write(raw: string): void {
    if (inside.unseen > 0) return;
    const text = inside.pre > 0 ? raw : raw.replace(/\s+/g, ' ').trim();
    if (inside.pre === 0 && /^\s/.test(raw)) gap ||= ' ';
    if (text === '') return;
    const field = inside.heading > 0 ? 'title' : 'text';
    part[field] += part[field] === '' ? text : gap + text;
    gap = inside.pre === 0 && /\s$/.test(raw) ? ' ' : '';
  }

  new Parser({ onopentag: (tag) => cross(tag, 1), onclosetag: (tag) => cross(tag, -1), ontext: write }).end(source);
  const text = parts.map(({ level, title, text }) => `${'#'.repeat(level)} ${title}\n\n${text}`.trim()).join('\n\n');
  return { sections: [{ text }], unread: [] };
}
