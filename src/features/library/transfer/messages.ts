import { defineMessages } from '../../../i18n/messages.ts';

export const t = defineMessages('transfer', {
  imported: ['Imported “{name}”.', '已导入“{name}”。'],
  known: ['“{name}” is already in your library.', '“{name}”已在你的工作流库中。'],
  clashTitle: ['You already have “{name}”', '你已有“{name}”'],
  clash: [
    'This is another state of the same flow. Replacing overwrites your draft and leaves its published versions alone.',
    '导入的是同一个工作流的另一份内容。替换会覆盖你的草稿，已发布的版本不受影响。',
  ],
  replace: ['Replace my draft', '替换我的草稿'],
  keepBoth: ['Keep both', '保留两份'],
  notesTitle: ['“{name}” was imported, with notes', '已导入“{name}”，请留意以下事项'],
  copied: [
    'The subflow “{name}” differs from yours, so it came as a copy. Your flows still call yours.',
    '子工作流“{name}”与你的不同，已作为副本导入。你原有的工作流仍调用原来的子工作流。',
  ],
  done: ['Done', '完成'],
});
