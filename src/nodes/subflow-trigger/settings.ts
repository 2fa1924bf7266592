import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  fields: ['Fields', '字段'],
  hint: [
    'What a caller passes in. A model reads the descriptions. Callers see changes once you publish.',
    '调用方传入的内容，模型会读取字段说明。发布后，调用方才能看到修改。',
  ],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'fields', key: 'fields', label: t('fields'), hint: t('hint') }],
});
