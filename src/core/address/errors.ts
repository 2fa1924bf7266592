import { defineErrors } from '../failure.ts';

export const errors = defineErrors('network', {
  badUrl: [
    '"{url}" is not an address that can be called. Write one that starts with https:// or http://.',
    '“{url}”不是可以请求的地址。请填写以 https:// 或 http:// 开头的地址。',
  ],
  passwordInUrl: [
    'The address for {origin} holds a user name or password. Move them into a basic credential.',
    '{origin} 的地址中含有用户名或密码。请将其移到 Basic 凭据中。',
  ],
  noScheme: [
    '"{url}" lacks https:// or http:// at its start. Add one. For a path beside this page, start with ./ instead.',
    '“{url}”的开头缺少 https:// 或 http://，请补上。如果是本页面所在位置下的路径，请以 ./ 开头。',
  ],
  command: [
    '"{url}" is a command, not an address. Tabloom starts no programs: run the MCP server yourself with Streamable HTTP, and enter its address, such as http://localhost:3000/mcp.',
    '“{url}”是一条命令，而不是地址。Tabloom 不会启动程序：请自行以 Streamable HTTP 方式运行该 MCP 服务器，再填写它的地址，例如 http://localhost:3000/mcp。',
  ],
});
