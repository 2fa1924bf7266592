import { Repeat } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Loop', '循环'],
  summary: ['Runs a node for each item', '对每一项运行一个节点'],
  while: ['Repeats over a list or a count, not until a condition holds', '按列表或次数重复，不能按条件停止'],
});

export const view: KindView = {
  icon: Repeat,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'logic',
  keywords: '循环 while repeat for each foreach iterate iteration map batch times 直到 只要 重复 遍历 迭代 批量',
  hints: () => [{ keywords: 'while until 直到 只要', description: t('while') }],
  wire: (items) => ({ inputs: { items } }),
};
