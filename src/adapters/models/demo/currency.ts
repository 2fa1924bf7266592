import type { ToolSpec } from '../../../core/agent/message.ts';
import type { Json } from '../../../core/json.ts';
import { formatted } from './amounts.ts';
import { readConversion, type Conversion } from './conversion.ts';
import { call, find, numberIn, type Move, type Scene, type Script } from './scene.ts';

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
    return {
      reasoning: scene.say(`I need the rate from ${from} to ${to} first.`, `先查询 ${from} 兑 ${to} 的汇率。`),
      calls: [call(rates, [/^(?:to|target|quote|symbols)/i, to], [/from|base|source|currency/i, from])],
    };
  }
  const rate = rateIn(quoted, conversion);
  if (rate === undefined) return scene.setback(rates, quoted);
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

function calculated(scene: Scene, calculator: ToolSpec, expression: string, answer: (result: number) => string): Move {
  const returned = scene.result(calculator);
  if (returned === undefined) {
    return {
      reasoning: scene.say('The calculator will give the exact figure.', '用计算器算出准确结果。'),
      calls: [call(calculator, [/expr|formula|input/i, expression])],
    };
  }
  const result = numberIn(returned, 'result', 'value');
  return result === undefined ? scene.setback(calculator, returned) : { text: answer(result) };
}

/** A tool may give one rate, or a table whose base is some other currency. */
function rateIn(result: Json, { from, to }: Conversion): number | undefined {
  const rate = numberIn(result, 'rate');
  if (rate !== undefined) return rate;
  const [target, source] = [numberIn(result, to), numberIn(result, from)];
  if (target === undefined || (!source && (find(result, 'base') ?? from) !== from)) return undefined;
  return Number((target / (source ?? 1)).toPrecision(10));
}
