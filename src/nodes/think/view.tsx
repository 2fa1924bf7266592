import { Lightbulb } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Lightbulb,
  title: () => t('think'),
  summary: () => t('thinkSummary'),
  asTool: true,
  initial: () => ({ tool: { name: 'think', description: t('thinkTool') } }),
};
