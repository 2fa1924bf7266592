import { defineErrors } from '../../core/failure.ts';

/** Starts the JSON-RPC error with which the bridge answers for a program that has ended. */
export const endedMark = 'tabloom/ended:';

/**
 * What the bridge puts in place of a secret. The client redacts it as it would a credential, and so can tell a removed
 * secret from the word `[redacted]` in ordinary text, without ever holding the secret.
 */
export const withheldMark = '<tabloom/withheld>';

export const errors = defineErrors('stdio', {
  unknown: [
    'There is no local MCP server "{name}" (known: {known}). Give tabloom a file that has it with --mcp FILE, or the library the option mcpServers.',
    '没有名为“{name}”的本地 MCP 服务器（现有：{known}）。请用 --mcp FILE 向 tabloom 提供包含它的文件，或向库传入 mcpServers 选项。',
  ],
  hosted: [
    'A hosted page cannot use the local MCP server "{name}". Run tabloom --mcp FILE, and open the flow at the address that it prints.',
    '托管的页面无法使用本地 MCP 服务器“{name}”。请运行 tabloom --mcp FILE，并在它输出的地址中打开此工作流。',
  ],
  remote: [
    'The entry "{name}" in mcpServers is an address, not a program, so it is not used. Put its URL and credential in an MCP node instead.',
    'mcpServers 中的“{name}”是一个地址，而不是程序，因此不会被使用。请改为把它的 URL 和凭据填入 MCP 节点。',
  ],
  badEntry: [
    'The entry "{name}" in mcpServers has a missing or wrong "{key}". It needs a command, and may have a list args, an object env, envFile and cwd.',
    'mcpServers 中“{name}”的“{key}”缺失或有误。它需要 command，还可以有列表 args、对象 env、envFile 和 cwd。',
  ],
  unsetVariable: [
    'The entry "{name}" in mcpServers reads {variable}, which has no value. Set it before you start tabloom, or write the value in its place.',
    'mcpServers 中的“{name}”读取了 {variable}，但它没有值。请在启动 tabloom 前设置它，或直接写入该值。',
  ],
  notStarted: [
    'The local MCP server "{name}" did not start. Check its entry in mcpServers.\n{detail}',
    '本地 MCP 服务器“{name}”未能启动。请检查它在 mcpServers 中的配置。\n{detail}',
  ],
  ended: [
    'The local MCP server "{name}" ended before it answered, and may have done part of the work. The next call starts it again.\n{detail}',
    '本地 MCP 服务器“{name}”在应答前退出，可能已完成部分操作。下次调用时会重新启动它。\n{detail}',
  ],
});
