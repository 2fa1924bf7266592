import { Flag } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages('output-view', {
  title: ['Output', '输出'],
  summary: ['Shows the result of the flow', '显示工作流的结果'],
});

export const view: KindView = {
  icon: Flag,
  title: () => t('title'),
  summary: () => t('summary'),
  group: 'end',
  wire: (result) => ({ inputs: { result } }),
};
