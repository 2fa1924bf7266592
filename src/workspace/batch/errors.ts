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
  rowCancelled: [
    'This row was cancelled while it waited for an answer. Retry it to be asked again.',
    '此行在等待答复时被取消。重试即可再次询问。',
  ],
  fieldGone: [
    'The flow no longer has the field "{field}" that this batch fills. Put it back, or start a new batch.',
    '工作流中已没有此批量任务要填入的字段“{field}”。请恢复该字段，或新建批量任务。',
  ],
});
