import { MessageCircle } from 'lucide-react';
import { view as input } from '../input/view.tsx';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: MessageCircle,
  title: () => t('chatTrigger'),
  summary: () => t('chatTriggerSummary'),
  group: 'start',
  lines: input.lines,
};
