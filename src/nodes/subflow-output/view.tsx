import { LogOut } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { view as output } from '../output/view.tsx';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Subflow output', '子工作流输出'],
  summary: ['Returns values to the caller', '把结果返回给调用方'],
});

export const view: KindView = {
  icon: LogOut,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'end',
  keywords: '子工作流输出 return 子流程',
  wire: output.wire,
};
