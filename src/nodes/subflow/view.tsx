import { Workflow } from 'lucide-react';
import { toText } from '../../core/json.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Subflow', '子工作流'],
  summary: ['Executes a published flow', '执行一个已发布的工作流'],
});

export const view: KindView = {
  icon: Workflow,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'logic',
  keywords: '子工作流 subworkflow workflow call reuse 子流程 调用 复用',
  asTool: 'also',
  initial: (role) => (role === 'tool' ? { tool: { name: 'SUBFLOW_TOOL', description: '' } } : {}),
  lines: ({ node: { config }, findPlan }) => [
    {
      value: findPlan(toText(config.subflowId), Number(config.version) || undefined)?.flow.name,
      label: config.version ? `v${toText(config.version)}` : undefined,
    },
  ],
};
