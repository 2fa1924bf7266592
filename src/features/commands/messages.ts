import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  view: ['View', '视图'],
  palette: ['Command palette', '命令面板'],
  search: ['Type a command, or find a node', '输入命令，或查找节点'],
  shortcuts: ['Keyboard shortcuts', '键盘快捷键'],
  shortcutsHint: [
    'Shortcuts do not fire while you type. Press Esc to leave a field.',
    '输入文字时快捷键不会触发。按 Esc 可离开输入框。',
  ],
  goTo: ['Go to node', '跳转到节点'],
  sidebar: ['Show or hide the sidebar', '显示或隐藏侧边栏'],
  drawer: ['Show or hide the drawer', '显示或隐藏抽屉'],
  flows: ['Show flows', '显示工作流列表'],
  chat: ['Open the chat', '打开聊天'],
  trace: ['Open the trace', '打开追踪'],
  history: ['Open the history', '打开运行历史'],
  tests: ['Open the tests', '打开测试'],
  batch: ['Open the batch', '打开批量运行'],
  state: ['Open the state', '打开状态'],
  appearance: ['Appearance', '外观'],
  light: ['Light theme', '浅色主题'],
  dark: ['Dark theme', '深色主题'],
  system: ["Follow the system's theme", '跟随系统主题'],
  language: ['Language: {name}', '语言：{name}'],
});
