import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('chat-trigger', {
  noMessage: ['This flow starts with a chat message, but got none.', '此工作流由聊天消息启动，但没有收到消息。'],
});
