import { Repeat } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Repeat,
  title: () => t('loop'),
  summary: () => t('loopSummary'),
  group: 'logic',
  wire: (items) => ({ inputs: { items } }),
};
