import { MessageCircle } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { view as input } from '../input/view.tsx';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Chat trigger', '聊天触发器'],
  summary: ['Starts with a chat message', '收到聊天消息时开始'],
});

export const view: KindView = {
  icon: MessageCircle,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'start',
  keywords: '聊天触发器 conversation message begin 对话 消息',
  lines: input.lines,
};
