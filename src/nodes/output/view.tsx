import { Flag } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Flag,
  title: () => t('output'),
  summary: () => t('outputSummary'),
  group: 'end',
  wire: (result) => ({ inputs: { result } }),
};
