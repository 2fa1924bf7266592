import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('mcpClient', {
  tool: ['The MCP tool "{name}" failed: {reason}', 'MCP 工具“{name}”执行失败：{reason}'],
  unauthorized: [
    'The MCP server at {origin} refused access (status {status}). Sign in, if you are in the editor, or give the node a credential that it accepts.',
    '{origin} 的 MCP 服务器拒绝访问（状态码 {status}）。请在编辑器中登录，或为节点配置有效的凭据。',
  ],
  notMcp: [
    '{origin} did not answer as an MCP server ({reason}). Use its Streamable HTTP address, which usually ends in /mcp; /sse servers are not supported.',
    '{origin} 的响应不是 MCP 服务器的响应（{reason}）。请使用它的 Streamable HTTP 地址（通常以 /mcp 结尾）；不支持 /sse 服务器。',
  ],
  notAForm: [
    'The MCP server at {origin} asked for something that Tabloom cannot give ({what}). Only forms are supported.',
    '{origin} 的 MCP 服务器请求了 Tabloom 无法提供的内容（{what}）。仅支持表单。',
  ],
  whoseQuestion: [
    'The MCP server at {origin} asked a question without saying for which of several calls, so it was declined.',
    '{origin} 的 MCP 服务器提出了问题，但没有说明属于哪一次调用，因此已拒绝。',
  ],
  unsafeAddress: [
    'The MCP server at {origin} wants its sign-in to use {address}, which is not a secure web address. Nothing was sent there.',
    '{origin} 的 MCP 服务器要求通过 {address} 登录，但这不是安全的网址。未向其发送任何内容。',
  ],
  signIn: ['Signing in to {origin} failed: {reason}', '登录 {origin} 失败：{reason}'],
  needsClient: [
    'The sign-in of {origin} did not register this page ({reason}). It needs a client ID.',
    '{origin} 的登录服务没有注册此页面（{reason}），需要提供客户端 ID。',
  ],
  server: ['The MCP server at {origin} reported an error: {reason}', '{origin} 的 MCP 服务器返回了错误：{reason}'],
});
