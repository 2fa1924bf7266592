import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages('library', {
  flow: ['Flow', '工作流'],
  flowName: ['Flow name', '工作流名称'],
  flowMenu: ['Flow menu', '工作流菜单'],
  untitled: ['Untitled flow', '未命名工作流'],
  saved: ['Saved', '已保存'],
  saving: ['Saving…', '保存中…'],
  notSaved: ['Not saved', '未保存'],
  conflictName: ['{name} (conflicting copy)', '{name}（冲突副本）'],
  conflict: [
    '“{name}” was also changed in another tab. Both are kept: your changes are in “{copy}”.',
    '“{name}”在另一个标签页中也被修改了。两份都已保留，你的修改在“{copy}”中。',
  ],
  missing: [
    'That flow is not in this browser. To bring a flow here, use a share link or a file.',
    '此浏览器中没有该工作流。如需带到这里，请使用分享链接或文件。',
  ],
  damaged: ['“{name}” is damaged and cannot be opened.', '“{name}”已损坏，无法打开。'],
  download: ['Download it', '下载记录'],
  newFlow: ['New flow', '新建工作流'],
  templates: ['Templates', '模板'],
  import: ['Import', '导入'],
  export: ['Export', '导出'],
  share: ['Share link', '分享链接'],
  duplicate: ['Duplicate flow', '复制工作流'],
  versions: ['Versions', '版本'],
  storage: ['Storage and backup', '存储与备份'],
  trash: ['Move to trash', '移到回收站'],
  publish: ['Publish', '发布'],
  published: ['Published v{version}', '已发布 v{version}'],
  differs: ['Changed since v{version}', 'v{version} 之后有改动'],
});
