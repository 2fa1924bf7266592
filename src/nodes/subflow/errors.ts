import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('subflow', {
  unchosen: ['Choose a subflow.', '请选择子工作流。'],
  notFound: [
    'Subflow not found: "{id}" is missing, unpublished or does not start with a Subflow trigger.',
    '未找到子工作流：“{id}”不存在、未发布，或不是以子工作流触发器开始。',
  ],
});
