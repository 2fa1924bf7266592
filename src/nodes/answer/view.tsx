import { MessageSquareReply } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Answer', '回答'],
  summary: ['Replies in the chat', '在聊天中回复'],
});

export const view: KindView = {
  icon: MessageSquareReply,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'end',
  keywords: '回答 reply respond response message end 回复 消息',
  wire: (text) => ({ inputs: { text } }),
  lines: ({ node }) => [{ value: node.inputs.text }],
};
