import { Merge } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Aggregator', '聚合器'],
  summary: ['Brings paths back together', '把多条路径汇合到一起'],
  first: ['The first path that ran', '取第一条运行过的路径'],
  list: ['All paths, as a list', '把所有路径合成列表'],
  object: ['All paths, as an object', '把所有路径合成对象'],
});

export const view: KindView = {
  icon: Merge,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'logic',
  keywords: '聚合器 merge join combine collect 合并 汇总',
  joins: true,
  lines: ({ config }) => [{ value: t((config as { mode: 'first' | 'list' | 'object' }).mode) }],
};
