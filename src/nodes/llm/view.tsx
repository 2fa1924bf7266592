import { Sparkles } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages('llm-view', {
  title: ['LLM', '大模型'],
  summary: ['Asks a model once', '向模型提问一次'],
  model: ['model', '模型'],
});

export const view: KindView = {
  icon: Sparkles,
  title: () => t('title'),
  summary: () => t('summary'),
  group: 'ai',
  wire: (prompt) => ({ inputs: { prompt } }),
  lines: ({ node }) => [{ value: node.inputs.prompt }, { label: t('model'), value: node.config.model }],
};
