import { Gauge } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { showEvaluation } from '../../workspace/view.ts';
import type { Command } from '../editor/index.ts';
import { t as runText } from '../runs/index.ts';

const t = defineMessages({ evaluate: ['Evaluate and compare variants', '评估并比较变体'] });

export function commands(): Command[] {
  return [
    { id: 'evaluate', group: runText('run'), icon: Gauge, label: t('evaluate'), run: () => showEvaluation(true) },
  ];
}
