import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  text: ['text', '文本'],
  number: ['number', '数字'],
  boolean: ['yes / no', '布尔值'],
  array: ['list', '列表'],
  object: ['object', '对象'],
  datetime: ['date', '日期时间'],
  required: ['{type}, required', '{type}，必填'],
  mustBe: ['Enter {type}.', '请输入{type}。'],
  missing: ['This needs a value.', '此项必填。'],
  unset: ['Not set', '未设置'],
  emptyText: ['Empty text', '空文本'],
  useDefault: ['Use the default', '使用默认值'],
  leaveOut: ['Leave unset', '不设置'],
  byDefault: ['Default: {value}', '默认：{value}'],
});
