import { TextQuote } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: TextQuote,
  title: () => t('prompt'),
  summary: () => t('promptSummary'),
  group: 'ai',
  wire: (template) => ({ config: { template } }),
  lines: ({ node }) => [{ value: node.config.template }],
};
