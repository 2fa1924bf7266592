import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  fields: ['Custom fields', '自定义字段'],
  hint: [
    'Sent along with each message, and editable in the chat. The message, user id and history are always there.',
    '随每条消息一同发送，可在聊天面板中修改。消息、用户 ID 和历史记录始终可用。',
  ],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'fields', key: 'fields', label: t('fields'), hint: t('hint') }],
});
