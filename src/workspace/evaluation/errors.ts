import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('evaluating', {
  elsewhere: [
    'This flow is being evaluated, here or in another tab. Stop that first.',
    '此工作流正在本标签页或另一个标签页中评估，请先停止。',
  ],
  gone: ['This evaluation has been deleted.', '此评估已被删除。'],
  noVersion: ['Version {version} is gone. Remove that variant.', '版本 {version} 已不存在，请移除该变体。'],
  noModel: ['Choose a connection or a model for each variant.', '请为每个变体选择连接或模型。'],
  runGone: ['This run is no longer in history. Run it again first.', '此运行已不在历史记录中，请先重新运行。'],
  notACase: [
    'A case cannot hold a secret, and this run’s input or earlier turns had one.',
    '用例不能包含密钥，而此运行的输入或之前的对话中含有密钥。',
  ],
  noInput: ['This run had no input to make a case of.', '此运行没有可作为用例的输入。'],
});
