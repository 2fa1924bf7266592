import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('subflow', {
  unchosen: ['Choose a subflow.', '请选择子工作流。'],
  notFound: [
    'Subflow not found: "{name}" is missing or unpublished. Import or publish it, or choose another.',
    '未找到子工作流：“{name}”不存在或未发布。请导入或发布它，或改选其他子工作流。',
  ],
  noTrigger: [
    'Subflow not found: "{name}" does not start with a Subflow trigger. Give it one and publish it again.',
    '未找到子工作流：“{name}”不是以子工作流触发器开始的。请为它添加触发器并重新发布。',
  ],
});
