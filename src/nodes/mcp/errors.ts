import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('mcp-node', {
  misfit: ['The answer does not fit the form. {cause}', '回答不符合表单的要求。{cause}'],
  endless: [
    'The MCP tool "{name}" was still unfinished after {limit} rounds of questions, and was given up.',
    'MCP 工具“{name}”经过 {limit} 轮提问仍未完成，已放弃。',
  ],
  missingTools: [
    'The MCP server of "{node}" no longer offers: {tools}. Choose its tools again.',
    '“{node}”的 MCP 服务器已不再提供：{tools}。请重新选择工具。',
  ],
});
