import { defineErrors } from '../failure.ts';

export const errors = defineErrors('files', {
  tooLarge: [
    '"{name}" is larger than the limit of {megabytes} MB for a file.',
    '“{name}”超过了单个文件 {megabytes} MB 的上限。',
  ],
  tooMany: [
    'A message takes at most {limit} files, but this one has {count}.',
    '一条消息最多附带 {limit} 个文件，而这条有 {count} 个。',
  ],
  foreign: [
    'The file "{name}" was never given to this run, so it cannot be read. Give the file itself, not its id.',
    '文件“{name}”从未交给本次运行，因此无法读取。请提供文件本身，而不是它的 id。',
  ],
  gone: [
    'The content of "{name}" is no longer stored. Add the file again.',
    '“{name}”的内容已不在存储中。请重新添加该文件。',
  ],
  notNamed: [
    'The content of "{name}" is loaded only for code that mentions base64. Write file.base64.',
    '只有代码中出现 base64 时才会加载“{name}”的内容。请写成 file.base64。',
  ],
  notBase64: ['The content of "{name}" is not base64.', '“{name}”的内容不是 base64。'],
  damaged: [
    'The content stored for the file {id} is damaged. Use a good copy, or add the file again.',
    '为文件 {id} 保存的内容已损坏。请使用完好的副本，或重新添加该文件。',
  ],
  notFile: [
    '{place} must be a file, with its content, but is {value}.',
    '{place} 必须是带有内容的文件，但实际是 {value}。',
  ],
  noMessage: [
    'Attached files go with a message. Give one, even if it is empty.',
    '附件需随消息发送。请提供一条消息，即使内容为空。',
  ],
  noField: [
    'This flow cannot take these attachments: it has neither a Chat trigger nor a file field with room for them.',
    '此工作流无法接收这些附件：它既没有聊天触发器，也没有能容纳它们的文件字段。',
  ],
  unread: [
    'No node reads the attached files. To show them to a model, set its Files input to {example}.',
    '没有节点读取附件。要让模型看到它们，请把它的“文件”输入设为 {example}。',
  ],
  onlyDescribed: [
    'The prompt holds only the name and size of "{name}". To show the model the file, put it in the Files input.',
    '提示词中只有“{name}”的名称和大小。要让模型看到该文件，请把它放入“文件”输入。',
  ],
  unknownName: [
    '{parameter} must be the name of a file in the conversation, but is {value}. The files are: {names}.',
    '{parameter} 必须是对话中某个文件的名称，但实际是 {value}。现有文件：{names}。',
  ],
});
