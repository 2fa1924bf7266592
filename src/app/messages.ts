import { defineMessages } from '../i18n/messages.ts';

export const t = defineMessages('app', {
  sidebar: ['Nodes and flows', '节点与工作流'],
  toggleSidebar: ['Show or hide the sidebar', '显示或隐藏侧边栏'],
  nodes: ['Nodes', '节点'],
  flows: ['Flows', '工作流'],
  drawer: ['Chat and debug', '聊天与调试'],
  closeDrawer: ['Close the drawer', '关闭抽屉'],
  chat: ['Chat', '聊天'],
  trace: ['Trace', '追踪'],
  history: ['History', '历史'],
  tests: ['Tests', '测试'],
  batch: ['Batch', '批量'],
});
