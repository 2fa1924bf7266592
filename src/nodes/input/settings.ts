import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  fields: ['Fields', '字段'],
  hint: [
    'What a run asks for. Later nodes read each field by its name.',
    '运行时需要填写的内容。后续节点按字段名引用。',
  ],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'fields', key: 'fields', label: t('fields'), hint: t('hint') }],
});
