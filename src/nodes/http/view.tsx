import { Globe } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Globe,
  title: () => t('http'),
  summary: () => t('httpSummary'),
  group: 'data',
  asTool: true,
  lines: ({ node, config }) => [{ label: (config as { method: string }).method, value: node.config.url }],
};
