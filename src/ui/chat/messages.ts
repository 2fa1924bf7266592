import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  message: ['Message', '消息'],
  send: ['Send', '发送'],
  stop: ['Stop', '停止'],
});
