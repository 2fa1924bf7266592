import { Flag } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Output', '输出'],
  summary: ['Shows the flow’s result', '显示工作流的结果'],
});

export const view: KindView = {
  icon: Flag,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'end',
  keywords: '输出 return end 返回',
  wire: (result) => ({ inputs: { result } }),
};
