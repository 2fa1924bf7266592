import { defineMessages } from '../../../i18n/messages.ts';

export const t = defineMessages({
  expression: ['JavaScript expression', 'JavaScript 表达式'],
});
