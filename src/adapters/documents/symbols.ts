import { codePoint } from 'dingbat-to-unicode';

/** Symbol fonts put ticks, bullets and Greek letters at the codes of Latin letters, or at those codes plus 0xF000. */
export function fromSymbolFont(text: string, font: string): string {
  const [, family, number] = /^(?:[A-Z]{6}\+)?(Wingdings|Webdings|Symbol)[ -]?([23])?/i.exec(font) ?? [];
  if (!family) return text;
  const typeface = number ? `${family} ${number}` : family;
  return text.replace(
    /[!-\xff\uf020-\uf0ff]/g,
    (mark) => codePoint(typeface, mark.charCodeAt(0) & 0xff)?.string ?? mark,
  );
}
