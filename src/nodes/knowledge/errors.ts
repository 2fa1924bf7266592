import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('knowledge-node', {
  noBase: ['Choose a knowledge base.', '请选择知识库。'],
  noMatch: ['No passage in the knowledge base matches the query.', '知识库中没有与查询匹配的内容。'],
});
