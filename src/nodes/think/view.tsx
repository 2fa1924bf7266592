import { Lightbulb } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Think', '思考'],
  summary: ['Lets an agent plan first', '让智能体先规划再行动'],
  description: [
    'Write down your reasoning or plan before you act. It changes nothing.',
    '行动之前写下你的推理或计划。此工具不会改变任何内容。',
  ],
});

export const view: KindView = {
  icon: Lightbulb,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'ai',
  keywords: '思考 reason reasoning scratchpad 推理 计划',
  asTool: 'only',
  initial: () => ({ tool: { name: 'think', description: t('description') } }),
};
