import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('answer', {
  taken: [
    'This was already answered or cancelled, so nothing more was done.',
    '此项已被答复或取消，因此没有再执行任何操作。',
  ],
  notKept: [
    'The run cannot wait for an answer, because it could not be stored. {cause}',
    '无法保存此次运行，因此它不能等待答复。{cause}',
  ],
  lost: [
    'The browser no longer has what this run would go on from. Cancel it, and run the flow again.',
    '浏览器中已没有继续此次运行所需的数据。请取消它，然后重新运行工作流。',
  ],
  closed: ['The form was closed without an answer.', '表单已关闭，未作答复。'],
});
