import { limits } from '../../core/limits.ts';
import { defineMessages } from '../../i18n/messages.ts';
import { wholeNumber, type KindSettings } from '../settings.ts';

const t = defineMessages({
  body: ['Body', '循环体'],
  bodyHint: [
    'Runs once a round. It reads the last result as {previous}, which is null at first, and the count from 0 as {index}.',
    '每轮运行一次。通过 {previous} 读取上一轮的结果（第一轮为 null），通过 {index} 读取从 0 开始的轮次。',
  ],
  until: ['Until', '直到'],
  untilHint: ["Read after each round, with the body's latest output.", '每轮结束后求值，可读取循环体最新的输出。'],
  maxRounds: ['Max rounds', '最大轮数'],
  onLimit: ['At the limit', '达到上限时'],
  fail: ['Fail', '失败'],
  continue: ['Continue with the last result', '使用最后一轮的结果继续'],
  delay: ['Pause between rounds (seconds)', '每轮间隔（秒）'],
  inputs: ['Inputs', '输入'],
  inputsHint: ['The body reads these as {example}.', '循环体通过 {example} 读取这些输入。'],
});

export const settings: KindSettings = ({ node }) => ({
  main: [
    {
      type: 'uses',
      label: t('body'),
      hint: t('bodyHint', { previous: '{{inputs.previous}}', index: '{{inputs.index}}' }),
    },
    {
      type: 'text',
      key: 'until',
      label: t('until'),
      hint: t('untilHint'),
      placeholder: `{{${node.uses[0] ?? 'body'}.done}}`,
    },
    wholeNumber('maxRounds', t('maxRounds'), 1, { max: limits.rounds }),
    {
      type: 'choice',
      key: 'onLimit',
      label: t('onLimit'),
      choices: (['fail', 'continue'] as const).map((value) => ({ value, label: t(value) })),
    },
    { type: 'number', key: 'delayMs', label: t('delay'), min: 0, max: limits.timerMs, scale: 1000 },
  ],
  advanced: [{ type: 'inputs', label: t('inputs'), hint: t('inputsHint', { example: '{{caller.name}}' }) }],
});
