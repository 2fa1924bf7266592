import { Repeat } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages('loop-view', {
  title: ['Loop', '循环'],
  summary: ['Runs a node for each item of a list', '对列表中的每一项运行一个节点'],
});

export const view: KindView = {
  icon: Repeat,
  title: () => t('title'),
  summary: () => t('summary'),
  group: 'logic',
  wire: (items) => ({ inputs: { items } }),
};
