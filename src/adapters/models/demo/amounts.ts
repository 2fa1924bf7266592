/** A number in the user's text, with what stands on either side. */
export type Amount = { value: number; before: string; after: string };

const grouped = String.raw`\d{1,3}(?:[,' \u00a0\u202f]\d{3})+(?:\.\d+)?`;
const decimalComma = String.raw`(?:\d{1,3}(?:\.\d{3})+|\d+),\d{1,2}`;
/** Digits inside an id, such as ORD-500 or C12345, are no amount. */
const numbers = new RegExp(
  String.raw`(?<![\d#.]|[A-Za-z]-?)(?:(${grouped})|(${decimalComma})|(\d+(?:\.\d+)?))(?!\d)(?:\s?(k\b|million\b|[千万亿]))?`,
  'gi',
);
const scales: Record<string, number> = { k: 1e3, million: 1e6, 十: 10, 百: 100, 千: 1e3, 万: 1e4, 亿: 1e8 };

/** Writes full-width characters, and Chinese numerals that count something, as plain digits. */
export function withDigits(text: string): string {
  return text
    .replace(/[０-９Ａ-Ｚａ-ｚ％＄．＃－￥]/g, (character) => character.normalize('NFKC'))
    .replace(/百分之([零一二三四五六七八九十]+)(?!点)/g, (_all, numeral: string) => `${fromChinese(numeral)}%`)
    .replace(/百分之([\d.]+)/g, '$1%')
    .replace(
      /(?<![\d点])[一二两三四五六七八九十][零一二两三四五六七八九十百千万]*(?=\s*(?:.?[元币镑]|美金|人民币|块|公斤))/g,
      (numeral) => String(fromChinese(numeral)),
    )
    .replace(/千克/g, 'kg')
    .replace(/\b(USD|EUR|GBP|JPY|CNY|HKD|RMB)(?=\d)/gi, '$1 ');
}

function fromChinese(numeral: string): number {
  let total = 0;
  let digit = 0;
  for (const character of numeral.replaceAll('两', '二')) {
    const scale = scales[character];
    if (scale) total = scale === 1e4 ? (total + digit) * scale : total + (digit || 1) * scale;
    digit = scale ? 0 : '零一二三四五六七八九'.indexOf(character);
  }
  // 四百五 is 450, while 四百零五 is 405.
  return total + (digit * (scales[numeral.at(-2) ?? ''] ?? 10)) / 10;
}

export function amountsIn(source: string): Amount[] {
  const text = withDigits(source);
  return Array.from(text.matchAll(numbers), ({ 0: all, 1: groups, 2: comma, 3: digits, 4: scale = '', index }) => {
    const written = groups?.replace(/[^\d.]/g, '') ?? comma?.replaceAll('.', '').replace(',', '.') ?? digits;
    const sign = /(?:^|\s)-[$€£¥]?$/.test(text.slice(Math.max(0, index - 3), index)) ? -1 : 1;
    return {
      value: tidy(sign * Number(written) * (scales[scale.toLowerCase()] ?? 1)),
      before: text.slice(Math.max(0, index - 30), index).trimEnd(),
      after: text.slice(index + all.length, index + all.length + 30).trimStart(),
    };
  });
}

/** Drops the noise of binary fractions. */
export function tidy(value: number): number {
  return Number(value.toPrecision(15));
}

export function formatted(value: number): string {
  return value.toLocaleString('en', { maximumFractionDigits: 6 });
}
