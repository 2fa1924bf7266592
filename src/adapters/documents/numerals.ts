const romans = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function roman(number: number): string {
  const [letters, value] = romans.find(([, each]) => each <= number) ?? [];
  return letters && value ? letters + roman(number - value) : '';
}

function chinese(number: number, digits: string, units: string): string {
  const places = Array.from(
    String(number),
    (digit, at) =>
      digits.charAt(+digit) + (digit === '0' ? '' : units.charAt(units.length - String(number).length + at).trim()),
  );
  return places.join('').replace(/零+/g, '零').replace(/零$/, '').replace(/^一十/, '十');
}

/** A list item's number in one of Word's formats. Any other is written in digits. */
export function numeral(number: number, format: string): string {
  if (format === 'none') return '';
  if (!(number >= 1 && number < 4000)) return String(number);
  if (format.startsWith('upper')) return numeral(number, format.replace('upper', 'lower')).toUpperCase();
  if (format === 'lowerRoman') return roman(number);
  if (format === 'lowerLetter') return String.fromCharCode(97 + ((number - 1) % 26)).repeat(Math.ceil(number / 26));
  if (format === 'decimalZero') return String(number).padStart(2, '0');
  if (format.startsWith('decimalEnclosedCircle') && number <= 20) return String.fromCharCode(0x245f + number);
  if (format === 'ideographTraditional' && number <= 10) return '甲乙丙丁戊己庚辛壬癸'.charAt(number - 1);
  if (format === 'chineseLegalSimplified') return chinese(number, '零壹贰叁肆伍陆柒捌玖', '仟佰拾 ');
  if (/^(?:chinese|japanese|taiwanese)Counting/.test(format)) return chinese(number, '零一二三四五六七八九', '千百十 ');
  return String(number);
}
