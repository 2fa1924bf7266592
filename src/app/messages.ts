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
  product: ['Tabloom', 'Tabloom'],
  palette: ['Command palette', '命令面板'],
  resizeInspector: ['Resize the inspector', '调整检查器宽度'],
  resizeDrawer: ['Resize the drawer', '调整抽屉宽度'],
  update: ['A new version of Tabloom is ready.', 'Tabloom 的新版本已就绪。'],
  reload: ['Reload', '重新加载'],
  updateBusy: [
    'The update waits until no run is under way, everything is saved and this is the only Tabloom tab.',
    '需要等到没有正在进行的运行、所有内容都已保存，且只开着这一个 Tabloom 标签页时才能更新。',
  ],
});
