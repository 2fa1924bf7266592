import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('knowledgeBase', {
  notBundled: [
    'The flow file does not include the knowledge base "{id}". Export the flow again with its knowledge bases.',
    '工作流文件中不包含知识库“{id}”。请重新导出，并选择包含知识库。',
  ],
  invalid: [
    'The knowledge in this flow file is damaged: {cause} Export the flow again.',
    '工作流文件中的知识库数据已损坏：{cause}请重新导出。',
  ],
  vectors: [
    'The embeddings for "{file}" do not fit: each chunk needs one vector, all of one length. Check the embeddings model.',
    '“{file}”的向量不匹配：每个片段需要一个向量，且长度必须一致。请检查嵌入模型。',
  ],
  worker: [
    'Indexing "{file}" stopped unexpectedly. Reload the page and add the file again.',
    '“{file}”的索引意外中断。请刷新页面后重新添加。',
  ],
  searchWorker: [
    'The search of a knowledge base stopped unexpectedly. Try again, or reload the page.',
    '知识库检索意外中断。请重试，或刷新页面。',
  ],
});
