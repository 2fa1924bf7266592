import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  values: ['Values', '输出值'],
  hint: ['What the flow gives back, by name.', '工作流返回的内容，按名称区分。'],
  add: ['Add value', '添加输出值'],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'inputs', label: t('values'), hint: t('hint'), add: t('add') }],
});
