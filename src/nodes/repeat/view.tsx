import { IterationCw } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Repeat', '重复'],
  summary: ['Runs a node until a condition holds', '反复运行一个节点，直到条件成立'],
  until: ['Until', '直到'],
});

export const view: KindView = {
  icon: IterationCw,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'logic',
  keywords: '重复 while until repeat poll polling paging pagination refine 直到 只要 轮询 翻页 分页',
  asTool: 'also',
  lines: ({ node }) => [{ label: t('until'), value: node.config.until }],
};
