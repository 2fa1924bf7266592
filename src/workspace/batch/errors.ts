import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('batch', {
  elsewhere: [
    'This batch is running in another tab. Stop it there first.',
    '此批量任务正在另一个标签页中运行，请先在那里停止。',
  ],
  deleted: ['This batch has been discarded in another tab.', '此批量任务已在另一个标签页中被丢弃。'],
  shared: [
    'The batch stopped, because the other rows would fail in the same way. {cause}',
    '批量任务已停止，因为其余的行也会以同样的原因失败。{cause}',
  ],
  fieldGone: [
    'The flow no longer has the field "{field}" that this batch fills. Put it back, or start a new batch.',
    '工作流中已没有此批量任务要填入的字段“{field}”。请恢复该字段，或新建批量任务。',
  ],
});
