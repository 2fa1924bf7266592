import { LogIn } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { view as input } from '../input/view.tsx';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Subflow trigger', '子工作流触发器'],
  summary: ['Starts when a flow calls it', '被其他工作流调用时开始'],
});

export const view: KindView = {
  icon: LogIn,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'start',
  keywords: '子工作流触发器 parameter 子流程 参数',
  initial: input.initial,
  lines: input.lines,
};
