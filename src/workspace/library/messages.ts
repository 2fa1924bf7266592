import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  untitled: ['Untitled flow', '未命名工作流'],
  fromFolderName: ['{name} (from the folder)', '{name}（来自文件夹）'],
  conflictName: ['{name} (conflicting copy)', '{name}（冲突副本）'],
  conflict: [
    '“{name}” was also changed in another tab. Both are kept: your changes are in “{copy}”.',
    '“{name}”在另一个标签页中也被修改了。两份都已保留，你的修改在“{copy}”中。',
  ],
  notRescued: [
    'Edits left by a closed tab could not be stored, and will be tried again at your next visit. {cause}',
    '已关闭的标签页留下的修改未能保存，下次访问时会再试。{cause}',
  ],
  missing: [
    'That flow is not in this browser. To bring a flow here, use a share link or a file.',
    '此浏览器中没有该工作流。如需带到这里，请使用分享链接或文件。',
  ],
  damaged: ['“{name}” is damaged and cannot be opened.', '“{name}”已损坏，无法打开。'],
  download: ['Download it', '下载记录'],
});
