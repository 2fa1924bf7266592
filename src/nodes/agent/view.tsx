import { Bot } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { view as llm } from '../llm/view.tsx';
import type { KindView } from '../view.ts';

const t = defineMessages('agent-view', {
  title: ['Agent', '智能体'],
  summary: ['A model that can call tools', '可以调用工具的模型'],
});

export const view: KindView = {
  icon: Bot,
  title: () => t('title'),
  summary: () => t('summary'),
  group: 'ai',
  asTool: true,
  initial: (role) => (role === 'tool' ? { config: { maxIterations: 3 } } : {}),
  wire: llm.wire,
  lines: llm.lines,
};
