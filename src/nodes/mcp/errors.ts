import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('mcp-node', {
  missingTools: [
    'The MCP server of "{node}" no longer offers: {tools}. Choose its tools again.',
    '“{node}”的 MCP 服务器已不再提供：{tools}。请重新选择工具。',
  ],
});
