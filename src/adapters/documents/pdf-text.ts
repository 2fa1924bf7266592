// Apart from pdf.ts, because pdf.js does not load in Node 20.

/** Radicals, each followed by the character that it looks like, for those that Unicode normalisation does not give. */
const lookalikes =
  '⺠民⻁虎⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻲亀⼾户⺎兀⺒巳⺓幺⻱龜';

/** Turns what a PDF page holds into the text that a reader sees: nothing, if it is mostly unreadable. */
export function cleanPdfText(raw: string): string {
  const text = raw
    // Fonts share a glyph between a radical and a character, and a PDF often names the radical.
    .replace(/[\u2e80-\u2fdf]/g, (radical) => {
      const at = lookalikes.indexOf(radical);
      return at < 0 ? radical.normalize('NFKC') : lookalikes.charAt(at + 1);
    })
    // Chinese lines wrap, and are justified, in the middle of words.
    .replace(/(?<=\p{sc=Han})[\n ](?=\p{sc=Han})/gu, '')
    .trim();
  // A font that does not say what its glyphs mean gives control and private-use codes.
  const readable = text.replace(/(?!\s)[\p{Cc}\p{Co}\ufffd]/gu, '');
  return readable.length < text.length * 0.8 ? '' : readable;
}
