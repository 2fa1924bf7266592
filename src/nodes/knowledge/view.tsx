import { BookOpen } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: BookOpen,
  title: () => t('knowledge'),
  summary: () => t('knowledgeSummary'),
  group: 'data',
  wire: (query) => ({ inputs: { query } }),
};
