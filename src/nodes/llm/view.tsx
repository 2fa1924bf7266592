import { Sparkles } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['LLM', '大模型'],
  summary: ['Asks a model once', '向模型提问一次'],
  model: ['model', '模型'],
  memory: ['Remembers the conversation once you turn that on', '开启记忆后，会记住对话内容'],
});

export const view: KindView = {
  icon: Sparkles,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'ai',
  keywords:
    '大模型 model gpt openai claude gemini deepseek ollama generate classify extract summarise summarize translate 模型 生成 分类 提取 总结 翻译',
  hints: () => [{ keywords: 'memory remember history 记忆 历史 上下文', description: t('memory') }],
  wire: (prompt) => ({ inputs: { prompt } }),
  lines: ({ node }) => [{ value: node.inputs.prompt }, { label: t('model'), value: node.config.model }],
};
