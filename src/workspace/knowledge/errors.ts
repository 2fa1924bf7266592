import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('knowledge-page', {
  noBase: [
    'This browser has no knowledge base "{id}". Choose another in the node, or import the flow together with its knowledge.',
    '此浏览器中没有知识库“{id}”。请在节点中改选其他知识库，或连同知识库一起导入工作流。',
  ],
});
