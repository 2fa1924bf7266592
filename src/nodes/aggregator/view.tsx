import { Merge } from 'lucide-react';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Merge,
  title: () => t('aggregator'),
  summary: () => t('aggregatorSummary'),
  group: 'logic',
  lines: ({ config }) => [{ value: t((config as { mode: 'first' | 'list' | 'object' }).mode) }],
};
