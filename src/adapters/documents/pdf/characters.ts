import { fromSymbolFont } from '../symbols.ts';

/** Radicals, each followed by the character that it looks like, for those that Unicode normalisation does not give. */
const lookalikes =
  '⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻲亀⼾户⺎兀⺒巳⺓幺⻱龜';

/** Stands for a glyph whose font does not say what it means. */
export const unknown = '\ufffd';

/** The text that a reader sees in a glyph, given the code that the PDF names for it. */
export function glyphText(code: string, font: string): string {
  if (/^[ -~]$/.test(code) && !/dings/i.test(font)) return code;
  const isSymbol = /[\uf020-\uf0ff]/.test(code) || /dings/i.test(font);
  return (
    (isSymbol ? fromSymbolFont(code, font) : code)
      // Fonts share a glyph between a radical and a character, and a PDF often names the radical.
      .replace(/[\u2e80-\u2fdf]/g, (radical) => {
        const at = lookalikes.indexOf(radical);
        return at < 0 ? radical.normalize('NFKC') : lookalikes.charAt(at + 1);
      })
      // Ligatures, and the joining forms of Hebrew and Arabic letters.
      .replace(/[\ufb00-\ufdff\ufe70-\ufefc]/g, (form) => form.normalize('NFKC'))
      .replace('\uf0b7', '•')
      .replace('\u00ad', '-')
      .replace(/\s/g, ' ')
      .replace(/[\p{Cc}\p{Co}]/gu, unknown)
  );
}

const accents = '´\u0301`\u0300¨\u0308ˆ\u0302˜\u0303ˇ\u030c˚\u030a¸\u0327˘\u0306¯\u0304';

/** TeX draws an accent, steps back, and draws the letter. This gives the combining form of such an accent. */
export function combiningAccent(text: string): string | undefined {
  const at = accents.indexOf(text);
  return at % 2 === 0 ? accents[at + 1] : undefined;
}

export const rightToLeft = /[\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff]/;

export function reverse(text: string): string {
  return Array.from(text).reverse().join('');
}

/** A page has Hebrew and Arabic in the order in which they stand, from the left. */
export function inReadingOrder(line: string): string {
  if (!rightToLeft.test(line)) return line;
  const letters = line.match(/\p{L}/gu) ?? [];
  if (letters.filter((letter) => rightToLeft.test(letter)).length * 2 < letters.length)
    return line.replace(/[\u0590-\u08ff]+(?: [\u0590-\u08ff]+)*/g, reverse);
  return reverse(line).replace(/[\p{sc=Latin}\p{Nd}]+(?:[ .,:/@-][\p{sc=Latin}\p{Nd}]+)*/gu, reverse);
}
