import { Plug } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Plug,
  title: () => t('mcp'),
  summary: () => t('mcpSummary'),
  asTool: true,
  lines: ({ node }) => [{ value: node.config.url }],
};
