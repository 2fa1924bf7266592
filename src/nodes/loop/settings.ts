import { defineMessages } from '../../i18n/messages.ts';
import { type KindSettings, wholeNumber } from '../settings.ts';

const t = defineMessages({
  items: ['Items', '列表'],
  itemsHint: ['A list, or a number of rounds.', '一个列表，或循环的次数。'],
  body: ['Body', '循环体'],
  bodyHint: ['Runs once for each item, which it reads as {example}.', '对每一项运行一次，通过 {example} 读取当前项。'],
  concurrency: ['Items at a time', '并发数'],
  inputs: ['More inputs', '更多输入'],
});

export const settings: KindSettings = () => ({
  main: [
    { type: 'input', name: 'items', label: t('items'), hint: t('itemsHint') },
    { type: 'uses', label: t('body'), hint: t('bodyHint', { example: '{{inputs.item}}' }) },
    wholeNumber('concurrency', t('concurrency'), 1),
  ],
  advanced: [{ type: 'inputs', label: t('inputs') }],
});
