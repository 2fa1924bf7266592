import { Bot } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { view as llm } from '../llm/view.tsx';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Agent', '智能体'],
  summary: ['A model that can call tools', '可以调用工具的模型'],
  memory: ['Remembers the conversation', '会记住对话内容'],
});

export const view: KindView = {
  icon: Bot,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'ai',
  keywords: '智能体 assistant bot react tools ai memory 记忆 代理 助手 机器人',
  hints: () => [{ keywords: 'memory remember history 记忆 历史 上下文', description: t('memory') }],
  asTool: 'also',
  initial: (role) => (role === 'tool' ? { config: { maxIterations: 3 } } : {}),
  wire: llm.wire,
  lines: llm.lines,
};
