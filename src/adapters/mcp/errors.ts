import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('mcpClient', {
  tool: ['The MCP tool "{name}" failed: {reason}', 'MCP 工具“{name}”执行失败：{reason}'],
  unauthorized: [
    'The MCP server at {origin} refused access (status {status}). Give the node a credential that it accepts.',
    '{origin} 的 MCP 服务器拒绝访问（状态码 {status}）。请为节点配置有效的凭据。',
  ],
  notMcp: [
    '{origin} did not answer as an MCP server ({reason}). Use its Streamable HTTP address, which usually ends in /mcp; stdio and /sse servers are not supported.',
    '{origin} 的响应不是 MCP 服务器的响应（{reason}）。请使用它的 Streamable HTTP 地址（通常以 /mcp 结尾）；不支持 stdio 和 /sse 服务器。',
  ],
  server: ['The MCP server at {origin} reported an error: {reason}', '{origin} 的 MCP 服务器返回了错误：{reason}'],
});
