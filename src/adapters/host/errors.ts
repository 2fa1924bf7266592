import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('host', {
  noKnowledge: [
    '"{node}" searches the knowledge base "{id}", which is not in this file. Outside the editor a flow has only the knowledge in its file: export it again with "Include the text of the knowledge bases it searches" ticked.',
    '“{node}”要检索知识库“{id}”，但此文件中没有它。在编辑器之外，工作流只能使用其文件中的知识库：请勾选“包含它所检索的知识库的文本”后重新导出。',
  ],
  noModel: [
    'No model is connected. For the command, set OPENAI_BASE_URL and OPENAI_API_KEY, or pass --demo for the scripted demo model. For the library, pass `connection` or `demo: true`.',
    '尚未连接模型。使用命令行时，请设置 OPENAI_BASE_URL 和 OPENAI_API_KEY，或加上 --demo 使用脚本化的演示模型；使用库时，请传入 `connection` 或 `demo: true`。',
  ],
});
