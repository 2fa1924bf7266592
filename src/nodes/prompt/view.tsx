import { TextQuote } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Prompt', '提示词'],
  summary: ['Builds text from a template', '用模板生成文本'],
  variable: ['Holds a text for later nodes to read', '保存一段文本，供后续节点引用'],
});

export const view: KindView = {
  icon: TextQuote,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'ai',
  keywords: '提示词 string format 字符串 拼接',
  hints: () => [{ keywords: 'variable variables set assign constant 变量 赋值 常量', description: t('variable') }],
  wire: (template) => ({ config: { template } }),
  lines: ({ node }) => [{ value: node.config.template }],
};
