import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  none: ['Nothing is remembered yet', '尚未记住任何内容'],
  noneHint: [
    'What this flow’s State nodes set shows here. To let an agent remember its users, select it and choose “Add remember and recall”.',
    '此工作流的状态节点写入的内容会显示在这里。如需让智能体记住用户，请选中它并选择“添加记忆工具”。',
  ],
  conversation: ['The open conversation', '当前对话'],
  user: ['User “{user}”', '用户“{user}”'],
  flow: ['The whole flow', '整个工作流'],
  search: ['Search keys and users', '搜索键和用户'],
  noMatch: ['Nothing matches', '没有匹配的内容'],
  more: ['Show more ({count} left)', '显示更多（还有 {count} 项）'],
  remove: ['Delete {key}', '删除 {key}'],
  clear: ['Clear', '清空'],
  clearOne: ['Clear: {title}', '清空：{title}'],
  clearAll: ['Clear all', '全部清空'],
  confirm: ['Delete {count} values?', '删除 {count} 个值？'],
  confirm_one: ['Delete this value?', '删除这个值？'],
  confirmHint: ['This cannot be undone.', '此操作无法撤销。'],
  delete: ['Delete', '删除'],
  where: [
    'Kept in this browser and in its backups. Tests and replays never change it.',
    '保存在此浏览器及其备份中。测试和回放不会改动它。',
  ],
});
