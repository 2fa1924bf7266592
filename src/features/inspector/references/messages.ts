import { defineMessages } from '../../../i18n/messages.ts';

export const t = defineMessages({
  expression: ['JavaScript expression', 'JavaScript 表达式'],
  fix: ['Fix it', '一键修正'],
  method: ['method', '方法'],
  now: ['the time of the run', '运行时的时间'],
});
