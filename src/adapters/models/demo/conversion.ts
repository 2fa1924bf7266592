import { amountsIn, withDigits, type Amount } from './amounts.ts';

export type Conversion = { amount?: number; from: string; to: string; feePercent: number };

/** Longer names come before the ones that they contain. */
const names = Object.entries({
  HKD: 'hkd|hk\\$|hong kong dollars?|港[币元]',
  CAD: 'canadian dollars?|加[币元]',
  AUD: 'australian dollars?|澳[币元]',
  SGD: 'singapore dollars?|新加坡元',
  USD: 'usd|(?:us ?)?\\$|(?:us )?dollars?|美[元金]',
  EUR: 'eur|euros?|€|欧元',
  GBP: 'gbp|(?:british )?pounds?|£|英镑',
  JPY: 'jpy|(?:japanese )?yen|日[元币]',
  KRW: '韩[元币]',
  CHF: '(?:swiss )?francs?|瑞士法郎',
  INR: 'rupees?|卢比',
  CNY: 'cny|rmb|(?:chinese )?yuan|renminbi|¥|人民币|元|块',
});
const mentions = new RegExp(`(?<![a-z])(?:${names.map(([, name]) => `(${name})`).join('|')}|[a-z]{3})(?![a-z])`, 'gi');
const codes = new Set(Intl.supportedValuesOf('currency'));

type Mention = { code: string; start: number; end: number };

function currenciesIn(text: string): Mention[] {
  return [...text.matchAll(mentions)].flatMap((match) => {
    const code = names.find((_name, index) => match[index + 1])?.[0] ?? match[0];
    return codes.has(code) ? { code, start: match.index, end: match.index + match[0].length } : [];
  });
}

function currencyOf({ before, after }: Amount): string | undefined {
  const following = currenciesIn(after).find(({ start }) => start === 0);
  return (following ?? currenciesIn(before).find(({ end }) => end === before.length))?.code;
}

function isPercent({ after }: Amount): boolean {
  return /^(?:%|per ?cent|个点)/i.test(after);
}

/** What a message asks for, with whatever a follow-up leaves unsaid taken from the conversion before it. */
export function readConversion(text: string, earlier?: Conversion): Conversion | undefined {
  const numbers = amountsIn(text);
  const [amount, ...others] = numbers.filter((number) => !isPercent(number));
  const fees = numbers.filter(isPercent).map(({ value }) => Math.abs(value));
  if (/\b(?:no|without(?: a| the| any)?) fees?|(?:不收|不扣|不算|没有|免|无)手续费/i.test(text)) fees.unshift(0);
  const named = [...new Set(currenciesIn(withDigits(text)).map(({ code }) => code))];
  const isBareAmount = /^(?:and|(?:what|how) about|那|如果是)?[\d\s.,]+呢?[?？]?$/i.test(text.trim());
  if (named.length === 0 && fees.length === 0 && !isBareAmount) return undefined;
  // Several sums, a flat fee or a third currency need a real model.
  if (others.length > 0 || named.length > 2 || (amount && amount.value < 0)) return undefined;

  const isWhole = named.length === 2;
  const from = (amount && currencyOf(amount)) ?? (isWhole ? named[0] : (earlier?.from ?? named[0]));
  if (!from || (!amount && !earlier && !isWhole && !/rate|汇率/i.test(text))) return undefined;
  const to = [...named, earlier?.to, earlier?.from, 'CNY', 'USD'].find((code) => code && code !== from)!;
  const carried = isWhole ? undefined : earlier;
  return { amount: amount?.value ?? carried?.amount, from, to, feePercent: fees[0] ?? carried?.feePercent ?? 0 };
}
