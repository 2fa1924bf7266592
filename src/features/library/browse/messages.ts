import { defineMessages } from '../../../i18n/messages.ts';

export const t = defineMessages({
  search: ['Search flows', '搜索工作流'],
  flows: ['Flows', '工作流'],
  noMatch: ['No flow matches', '没有匹配的工作流'],
  actionsFor: ['Actions for {name}', '“{name}”的操作'],
  publishedAs: ['Published as version {version}', '已发布为版本 {version}'],
  duplicate: ['Duplicate', '复制'],
  copyName: ['{name} (copy)', '{name}（副本）'],
  moveTo: ['Move to folder', '移到文件夹'],
  newFolder: ['New folder…', '新建文件夹…'],
  noFolder: ['No folder', '不放入文件夹'],
  folderName: ['Folder name', '文件夹名称'],
  renameFolder: ['Rename folder', '重命名文件夹'],
  removeFolder: ['Remove folder, keep its flows', '删除文件夹，保留其中的工作流'],
  trash: ['Trash', '回收站'],
  toTrash: ['Move to trash', '移到回收站'],
  trashed: ['“{name}” is in the trash.', '“{name}”已移到回收站。'],
  undo: ['Undo', '撤销'],
  restore: ['Restore', '还原'],
  deleteForever: ['Delete forever', '永久删除'],
  emptyTrash: ['Empty the trash', '清空回收站'],
  deleteTitle: ['Delete {count} flows forever?', '永久删除 {count} 个工作流？'],
  deleteOne: ['Delete “{name}” forever?', '永久删除“{name}”？'],
  deleteWarning: [
    'Versions, conversations, state, runs and batches are deleted too. This cannot be undone.',
    '版本、对话、状态、运行记录和批量任务也会一并删除，且无法撤销。',
  ],
  evictable: [
    'The browser may clear these flows to free space. Keep a backup.',
    '浏览器可能为腾出空间而清除这些工作流，请做好备份。',
  ],
  gallery: ['Start from a template', '从模板开始'],
  galleryOwnModel: [
    'Each becomes your own flow, and runs on your default connection, “{name}”, which may cost money. For the free demo model, make that the default in Settings.',
    '选用后就是你自己的工作流，并通过你的默认连接“{name}”运行，可能产生费用。如需使用免费的演示模型，请在设置中把它设为默认。',
  ],
  galleryHint: [
    'Each runs at once on the scripted demo model, and becomes your own flow.',
    '每个模板都能直接用脚本化的演示模型运行，选用后就是你自己的工作流。',
  ],
});
