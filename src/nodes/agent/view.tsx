import { Bot } from 'lucide-react';
import { view as llm } from '../llm/view.tsx';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Bot,
  title: () => t('agent'),
  summary: () => t('agentSummary'),
  group: 'ai',
  asTool: true,
  initial: (role) => (role === 'tool' ? { config: { maxIterations: 3 } } : {}),
  wire: llm.wire,
  lines: llm.lines,
};
