import type { ToolSpec } from '../../../core/agent/message.ts';
import type { Json } from '../../../core/json.ts';
import { formatted, amountsIn, withDigits, type Amount } from './amounts.ts';
import { call, find, numberIn, type Reply, type Scene, type Script } from './scene.ts';

type Conversion = { amount?: number; from: string; to: string; feePercent: number };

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
function readConversion(text: string, earlier?: Conversion): Conversion | undefined {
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
  const to = [...named, earlier?.to, earlier?.from, 'CNY'].find((code) => code && code !== from) ?? 'USD';
  const carried = isWhole ? undefined : earlier;
  return { amount: amount?.value ?? carried?.amount, from, to, feePercent: fees[0] ?? carried?.feePercent ?? 0 };
}

const calculatorName = /^calc(?:ulat(?:e|or))?$|math|arithmetic/i;

export const currency: Script = (scene) => {
  const rates = scene.tool(/exchange|currency|(?:^|_)rates?$/i);
  if (!rates) return undefined;
  const earlier = scene.said
    .slice(0, -1)
    .reduce<Conversion | undefined>((last, text) => readConversion(text, last) ?? last, undefined);
  const conversion = readConversion(scene.text, earlier);
  if (!conversion) return undefined;
  const { amount, from, to, feePercent } = conversion;

  const quoted = scene.result(rates);
  if (quoted === undefined) {
    const next = call(rates, [/^(?:to|target|quote|symbols)/i, to], [/from|base|source|currency/i, from]);
    return scene.act(`I need the rate from ${from} to ${to} first.`, `先查询 ${from} 兑 ${to} 的汇率。`, next);
  }
  const rate = rateIn(quoted, conversion);
  if (rate === undefined) return scene.cannotFinish(rates, quoted);
  const sample = find(quoted, 'sample') ? scene.say(' (sample data)', '（示例数据）') : '';
  const rateLine = `${scene.say('Rate: ', '汇率：')}1 ${from} = ${rate} ${to}${sample}`;
  const calculator = scene.tool(calculatorName);
  if (amount === undefined || !calculator) return { text: rateLine };

  const expression = `${amount} * ${rate}${feePercent ? ` * (1 - ${feePercent} / 100)` : ''}`;
  return calculated(scene, calculator, expression, (result) => {
    const [given, received] = [`${formatted(amount)} ${from}`, `**${formatted(result)} ${to}**`];
    return [
      scene.say(`${given} comes to ${received}.\n`, `${given} 可兑换 ${received}。\n`),
      `- ${rateLine}`,
      `- ${scene.say('Fee: ', '手续费：')}${feePercent}%`,
      `- ${scene.say('Calculation: ', '计算：')}\`${expression} = ${result}\``,
    ].join('\n');
  });
};

export const arithmetic: Script = (scene) => {
  const calculator = scene.tool(calculatorName);
  const text = scene.text
    .replaceAll('×', '*')
    .replaceAll('÷', '/')
    .replace(/(?<=\d),(?=\d{3})/g, '');
  const stretches = text.match(/[-(\d][-+*/().\d ]*/g) ?? [];
  // Numbers outside the expression would change the sum in ways that a script cannot know.
  const [stretch = '', ...others] = stretches.filter((candidate) => /\d/.test(candidate));
  const expression = stretch.trim().replace(/\.$/, '');
  if (!calculator || others.length > 0 || !/[\d)] ?[-+*/]+ ?[\d(]/.test(expression)) return undefined;
  return calculated(scene, calculator, expression, (result) => `\`${expression}\` = **${result}**`);
};

function calculated(scene: Scene, calculator: ToolSpec, expression: string, answer: (result: number) => string): Reply {
  const returned = scene.result(calculator);
  if (returned === undefined) {
    const next = call(calculator, [/expr|formula|input/i, expression]);
    return scene.act('The calculator will give the exact figure.', '用计算器算出准确结果。', next);
  }
  const result = numberIn(returned, 'result', 'value');
  return result === undefined ? scene.cannotFinish(calculator, returned) : { text: answer(result) };
}

/** A tool may give one rate, or a table whose base is some other currency. */
function rateIn(result: Json, { from, to }: Conversion): number | undefined {
  const rate = numberIn(result, 'rate');
  if (rate !== undefined) return rate;
  const [target, source] = [numberIn(result, to), numberIn(result, from)];
  if (target === undefined || (!source && (find(result, 'base') ?? from) !== from)) return undefined;
  return Number((target / (source ?? 1)).toPrecision(10));
}
