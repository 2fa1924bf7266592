import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  inputs: ['Inputs', '输入'],
  inputsHint: ['Members read them as {example}.', '成员通过 {example} 读取。'],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'inputs', label: t('inputs'), hint: t('inputsHint', { example: '{{caller.name}}' }) }],
});
