import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  settings: ['Settings', '设置'],
  demo: ['Demo model', '演示模型'],
  connect: ['Connect a model', '连接模型'],
  demoTitle: ['A scripted demo model answers. Connect your own.', '当前由脚本化的演示模型作答，点击连接你自己的模型。'],
  defaultTitle: ['Default model, from “{name}”', '默认模型，来自“{name}”'],
  models: ['Models', '模型'],
  credentials: ['Credentials', '凭据'],
  relays: ['Relays', '中转'],
  knowledge: ['Knowledge', '知识库'],
  prices: ['Prices', '价格'],
  general: ['General', '通用'],
});
