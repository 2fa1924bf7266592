import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  title: ['Run a flow from outside?', '运行来自外部的工作流？'],
  intro: [
    'Some or all of {flows} was imported or pasted. It can send what it reads to any address below, so run it only if you trust its author.',
    '{flows}的全部或部分内容来自导入或粘贴。它可以把读取到的内容发送到下列任一地址，请仅在信任其作者时运行。',
  ],
  quoted: ['“{name}”', '“{name}”'],
  hosts: ['Hosts it calls', '将访问的主机'],
  noHosts: ['None', '无'],
  thisSite: ['{origin} (this page’s own site)', '{origin}（本页面所在站点）'],
  anyHost: ['Any address, chosen while it runs', '任意地址，在运行时决定'],
  anyHostBy: ['In {nodes}', '见节点{nodes}'],
  viaRelay: ['Through your relay {address}', '经由你的中转 {address}'],
  connections: ['Your model connections', '你的模型连接'],
  credentials: ['Your credentials', '你的凭据'],
  onlyTo: ['Goes only to {origins}', '仅发送到 {origins}'],
  nowhere: ['Allowed nowhere yet', '尚未允许任何地址'],
  absent: ['Not in this browser', '此浏览器中没有'],
  subflows: ['Subflows', '子工作流'],
  yours: ['Already in your library', '你的工作流库中已有'],
  imported: ['From outside', '来自外部'],
  knowledge: ['Knowledge', '知识库'],
  embeddedBy: ['Queries go to “{name}”', '查询会发送到“{name}”'],
  trust: ['Trust and run', '信任并运行'],
});
