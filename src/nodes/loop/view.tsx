import { Repeat } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Loop', '循环'],
  summary: ['Runs a node for each item', '对每一项运行一个节点'],
});

export const view: KindView = {
  icon: Repeat,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'logic',
  keywords: '循环 repeat for each foreach iterate iteration map batch times 遍历 迭代 批量',
  wire: (items) => ({ inputs: { items } }),
};
