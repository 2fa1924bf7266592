import { MessageSquareReply } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: MessageSquareReply,
  title: () => t('answer'),
  summary: () => t('answerSummary'),
  group: 'end',
  wire: (text) => ({ inputs: { text } }),
  lines: ({ node }) => [{ value: node.inputs.text }],
};
