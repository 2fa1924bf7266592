import { LogOut } from 'lucide-react';
import { view as output } from '../output/view.tsx';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: LogOut,
  title: () => t('subflowOutput'),
  summary: () => t('subflowOutputSummary'),
  group: 'end',
  wire: output.wire,
};
