import { LogIn } from 'lucide-react';
import { view as input } from '../input/view.tsx';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: LogIn,
  title: () => t('subflowTrigger'),
  summary: () => t('subflowTriggerSummary'),
  group: 'start',
  initial: input.initial,
  lines: input.lines,
};
