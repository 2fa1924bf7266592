import { Workflow } from 'lucide-react';
import { toText } from '../../core/json.ts';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: Workflow,
  title: () => t('subflow'),
  summary: () => t('subflowSummary'),
  group: 'logic',
  asTool: true,
  initial: (role) => (role === 'tool' ? { tool: { name: 'SUBFLOW_TOOL', description: '' } } : {}),
  lines: ({ node: { config }, findPlan }) => [
    {
      value: findPlan(toText(config.subflowId), Number(config.version) || undefined)?.flow.name,
      label: config.version ? `v${toText(config.version)}` : undefined,
    },
  ],
};
