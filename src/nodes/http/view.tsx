import { Globe } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages('http-view', {
  title: ['HTTP', 'HTTP 请求'],
  summary: ['Calls a web API', '调用网络接口'],
});

export const view: KindView = {
  icon: Globe,
  title: () => t('title'),
  summary: () => t('summary'),
  group: 'data',
  asTool: true,
  inputsAreSamples: true,
  lines: ({ node, config }) => [{ label: (config as { method: string }).method, value: node.config.url }],
};
