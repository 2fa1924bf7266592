import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('host', {
  noKnowledge: [
    '"{node}" searches the knowledge base "{id}", which is not in this file. Outside the editor a flow has only the knowledge in its file: export it again with "Include the text of the knowledge bases it searches" ticked.',
    '“{node}”要检索知识库“{id}”，但此文件中没有它。在编辑器之外，工作流只能使用其文件中的知识库：请勾选“包含它所检索的知识库的文本”后重新导出。',
  ],
  unknownOption: [
    '{call} has no option {place}. Check its spelling against "Command and library" in the manual.',
    '{call} 没有 {place} 这个选项。请对照手册中的“Command and library”检查拼写。',
  ],
  badOption: [
    'The option {place} of {call} is missing or has the wrong type. See "Command and library" in the manual.',
    '{call} 的选项 {place} 缺失或类型不对。请参阅手册中的“Command and library”。',
  ],
  kindTaken: [
    'There is already a kind named "{kind}". Give yours another name.',
    '已存在名为“{kind}”的节点类型。请换一个名称。',
  ],
  kindNeedsDefaults: [
    'The config of the kind "{kind}" must accept an empty object. Give each setting a default, or make it optional.',
    '节点类型“{kind}”的 config 必须接受空对象。请为每个设置提供默认值，或将其设为可选。',
  ],
  noOutput: [
    'The `run` of the kind "{kind}" returned nothing. Return its output, or null if it has none.',
    '节点类型“{kind}”的 `run` 没有返回任何值。请返回其输出；没有输出时请返回 null。',
  ],
  unknownEffect: [
    'The kind "{kind}" asks `perform` for "{effect}", which does not exist. The effects are: {known}.',
    '节点类型“{kind}”通过 `perform` 请求了不存在的“{effect}”。可用的有：{known}。',
  ],
  badEffect: [
    'The kind "{kind}" asks `perform` for "{effect}", but these parts of the request are missing or have the wrong type: {parts}.',
    '节点类型“{kind}”通过 `perform` 请求“{effect}”，但请求的以下部分缺失或类型不对：{parts}。',
  ],
  plainSetting: [
    'The kind "{kind}" passes a plain or unset value to `context.text` or `context.resolve`. Wrap the setting in `withReferences`, or read it straight from `context.config`.',
    '节点类型“{kind}”把普通值或未设置的值传给了 `context.text` 或 `context.resolve`。请用 `withReferences` 包装该设置，或直接从 `context.config` 读取。',
  ],
  notLoaded: [
    '{call} takes what loadFlow returns. Pass the parsed file to loadFlow first.',
    '{call} 需要 loadFlow 的返回值。请先把解析后的文件传给 loadFlow。',
  ],
  notARecording: [
    'This is not a whole recording made by --record or the library’s `record` option.',
    '这不是由 --record 或库的 `record` 选项生成的完整录制。',
  ],
  redacted: [
    'This looked like a secret, and is [redacted] in the recording: {place}. To keep it, pass `keepSecrets`.',
    '以下内容疑似机密，已在录制中替换为 [redacted]：{place}。如需保留，请传入 `keepSecrets`。',
  ],
  noCheckpoint: [
    '`answers` needs the `checkpoint` of the run that waits for them.',
    '`answers` 需要与等待回答的那次运行的 `checkpoint` 一起传入。',
  ],
  besideCheckpoint: [
    'A run goes on from its checkpoint as it began, so it cannot take a new `{option}`. Leave that out.',
    '运行会按开始时的样子从检查点继续，因此不能接收新的 `{option}`。请去掉它。',
  ],
  ofRows: [
    'This is a recording of a table’s rows. Replay it with `runRows`.',
    '这是表格各行的录制，请用 `runRows` 回放。',
  ],
  badApproval: [
    'The call did not run: `approve` must return true, false, or an object with a boolean `approved` and at most `arguments` and `reason`.',
    '调用未执行：`approve` 必须返回 true、false，或一个含布尔值 `approved` 且至多另含 `arguments` 和 `reason` 的对象。',
  ],
  unknownConnection: [
    'A variant names the connection "{name}", which is not among "connections".',
    '变体指定的连接“{name}”不在“connections”中。',
  ],
  mergedConnections: [
    'This flow names several connections, and these would all be served by one: {names}. Give each its own entry in `connections`.',
    '此工作流用到多个连接，而以下连接将由同一个连接提供服务：{names}。请在 `connections` 中分别为它们添加条目。',
  ],
  nobodyToAsk: [
    'The MCP server {from} asked "{question}". Nobody could answer during the call, so it was declined.',
    'MCP 服务器 {from} 提问：“{question}”。调用期间无人可以回答，因此已拒绝。',
  ],
  badElicited: [
    'The elicit function gave an answer that does not fit. Return an object with the fields, or "decline". {cause}',
    'elicit 函数给出的回答不符合要求。请返回包含各字段的对象，或 "decline"。{cause}',
  ],
  noModel: [
    'No model is connected. For the command, set OPENAI_BASE_URL and OPENAI_API_KEY, or pass --demo for the scripted demo model. For the library, pass `connection` or `demo: true`.',
    '尚未连接模型。使用命令行时，请设置 OPENAI_BASE_URL 和 OPENAI_API_KEY，或加上 --demo 使用脚本化的演示模型；使用库时，请传入 `connection` 或 `demo: true`。',
  ],
});
