import { Globe } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['HTTP', 'HTTP 请求'],
  summary: ['Calls a web API', '调用网络接口'],
  webhook: ['Calls a webhook. A flow cannot receive one', '调用 Webhook。工作流不能接收 Webhook'],
  service: ['Reaches a service through its web API', '通过网络接口调用服务'],
});

export const view: KindView = {
  icon: Globe,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'data',
  keywords: '请求 request fetch api rest url get post curl 接口 网址',
  hints: () => [
    { keywords: 'webhook webhooks callback 回调 钩子 网络钩子', description: t('webhook') },
    { keywords: 'email mail sms slack notify database 邮件 短信 通知 数据库', description: t('service') },
  ],
  asTool: 'also',
  inputsAreSamples: true,
  lines: ({ node, config }) => [{ label: (config as { method: string }).method, value: node.config.url }],
};
