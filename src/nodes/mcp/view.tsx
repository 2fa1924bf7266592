import { Plug } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['MCP', 'MCP'],
  summary: ['The tools of an MCP server', '使用 MCP 服务器提供的工具'],
});

export const view: KindView = {
  icon: Plug,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'data',
  keywords: 'model context protocol plugin integration 插件 集成',
  asTool: 'only',
  lines: ({ node }) => [{ value: node.config.server || node.config.url }],
};
