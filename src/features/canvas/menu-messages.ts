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
  edit: ['Edit', '编辑'],
  view: ['View', '视图'],
  cut: ['Cut', '剪切'],
  copy: ['Copy', '复制'],
  paste: ['Paste', '粘贴'],
  duplicate: ['Duplicate', '创建副本'],
  delete: ['Delete', '删除'],
  removeFrom: ['Remove from {name}', '从“{name}”中移除'],
  selectAll: ['Select all', '全选'],
  deselect: ['Select nothing', '取消选择'],
  next: ['Select the next node', '选择下一个节点'],
  previous: ['Select the previous node', '选择上一个节点'],
  addNote: ['Add note', '添加便签'],
  runNode: ['Run this node', '运行此节点'],
  runUpTo: ['Run up to here', '运行到此处'],
  rerunFrom: ['Re-run from here', '从此处重新运行'],
  extract: ['Extract to subflow', '提取为子工作流'],
  extractText: [
    'The selected steps move into a new flow, which is published. A Subflow node takes their place.',
    '所选步骤将移入一个新的工作流并发布，原位置改为一个子工作流节点。',
  ],
  extractMemory: [
    'Inside a subflow, "{name}" no longer remembers the conversation.',
    '移入子工作流后，“{name}”将不再记得之前的对话。',
  ],
  extractName: ['Name of the subflow', '子工作流名称'],
  extractConfirm: ['Extract and publish', '提取并发布'],
  nothingToPaste: [
    'The clipboard holds neither Tabloom nodes nor a cURL command.',
    '剪贴板中既没有 Tabloom 节点，也没有 cURL 命令。',
  ],
  useKeys: [
    'The browser did not allow the use of the clipboard. Use the keyboard shortcut instead.',
    '浏览器不允许访问剪贴板，请改用键盘快捷键。',
  ],
  goTo: ['Go to node…', '跳转到节点…'],
});
