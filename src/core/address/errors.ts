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
    '"{url}" is a command, not an address. A flow starts no programs: put the command in an mcpServers file, run tabloom --mcp FILE, and choose it as the local server.',
    '“{url}”是一条命令，而不是地址。工作流不能启动程序：请把该命令写入 mcpServers 文件，运行 tabloom --mcp FILE，再把它选为本地服务器。',
  ],
});
