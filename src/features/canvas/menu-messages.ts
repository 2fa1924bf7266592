import { defineMessages } from '../../i18n/messages.ts';

// Apart from messages.ts, so that the first screen does not load them.
export const m = defineMessages('canvasMenus', {
  searchNodes: ['Search nodes', '搜索节点'],
  searchTools: ['Search tools', '搜索工具'],
  newNode: ['New', '新建'],
  onCanvas: ['On the canvas', '画布上已有'],
  connectTo: ['Connect to…', '连接到…'],
  disconnectFrom: ['Delete an edge…', '删除连线…'],
  insertAt: ['Insert a node into an edge…', '在连线中插入节点…'],
  goTo: ['Go to node…', '跳转到节点…'],
});
