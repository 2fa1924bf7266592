import { Sparkles } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Sparkles,
  title: () => t('llm'),
  summary: () => t('llmSummary'),
  group: 'ai',
  wire: (prompt) => ({ inputs: { prompt } }),
  lines: ({ node }) => [{ value: node.inputs.prompt }, { label: t('model'), value: node.config.model }],
};
