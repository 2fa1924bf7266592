import { defineMessages } from '../../i18n/messages.ts';
import { type KindSettings, wholeNumber } from '../settings.ts';

const t = defineMessages({
  base: ['Knowledge base', '知识库'],
  query: ['Query', '检索内容'],
  topK: ['Passages to return', '返回的片段数'],
});

export const settings: KindSettings = () => ({
  main: [
    { type: 'knowledgeBase', key: 'knowledgeBaseId', label: t('base') },
    { type: 'input', name: 'query', label: t('query') },
    wholeNumber('topK', t('topK'), 1, { max: 100 }),
  ],
});
