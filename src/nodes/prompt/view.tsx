import { TextQuote } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages('prompt-view', {
  title: ['Prompt', '提示词'],
  summary: ['Builds text from a template', '用模板生成文本'],
});

export const view: KindView = {
  icon: TextQuote,
  title: () => t('title'),
  summary: () => t('summary'),
  group: 'ai',
  wire: (template) => ({ config: { template } }),
  lines: ({ node }) => [{ value: node.config.template }],
};
