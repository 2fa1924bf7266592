import { Group } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Group', '分组'],
  summary: ['Makes several steps one node', '把多个步骤合成一个节点'],
});

export const view: KindView = {
  icon: Group,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'logic',
  keywords: 'frame block container section sequence steps scope 分组 组合 框 容器 多个步骤',
  asTool: 'also',
};
