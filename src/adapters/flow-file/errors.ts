import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('flow-file', {
  tooLarge: ['The file has {size} MB; the limit is {limit} MB.', '文件大小为 {size} MB，上限为 {limit} MB。'],
  tooLargeToExport: [
    'The file would be larger than {limit} MB, which Import cannot open. Leave out knowledge bases or delete saved tests, or use a backup, which has no limit.',
    '文件将超过 {limit} MB，无法再导入。请不要包含知识库，或删除已保存的测试，也可以改用没有大小限制的备份。',
  ],
  notUtf8: [
    'The file is not UTF-8 text. Save it as UTF-8 and try again.',
    '文件不是 UTF-8 文本。请另存为 UTF-8 后重试。',
  ],
  notFlow: [
    'This is not a flow. A flow is a .json or .yaml file from Tabloom, or a .json file from PatchCat. Documents go into a knowledge base, and tables into Batch.',
    '这不是工作流。工作流是 Tabloom 的 .json 或 .yaml 文件，或 PatchCat 的 .json 文件。文档请添加到知识库，表格请用于批量运行。',
  ],
  empty: ['The file is empty.', '文件是空的。'],
  truncated: [
    'The file is cut off: its JSON ends unfinished at line {line}. Export or download it again.',
    '文件不完整：JSON 在第 {line} 行中断。请重新导出或下载。',
  ],
  notJson: [
    'The file is not valid JSON, at line {line}, column {column}: {near}',
    '文件不是有效的 JSON，位置在第 {line} 行第 {column} 列：{near}',
  ],
  notYaml: [
    'The file is not valid YAML, at line {line}: {reason}',
    '文件不是有效的 YAML，位置在第 {line} 行：{reason}',
  ],
  bareBraces: [
    'At line {line}, a value opens with "{{", which YAML does not read as text. Put the value in quotes.',
    '第 {line} 行的值以“{{”开头，YAML 不会把它当作文本。请给该值加上引号。',
  ],
  conflict: [
    'Git has left a merge conflict at line {line}. Resolve it in a text editor.',
    '第 {line} 行有 Git 留下的合并冲突。请在文本编辑器中解决。',
  ],
  atLine: ['Line {line}: {cause}', '第 {line} 行：{cause}'],
  foreign: [
    'This is a workflow from {product}, which Tabloom cannot open. It opens Tabloom and PatchCat files.',
    '这是 {product} 的工作流，Tabloom 无法打开。目前支持 Tabloom 和 PatchCat 文件。',
  ],
  brokenLink: [
    'This link is cut off or damaged. Ask for it again, or for the exported file.',
    '链接不完整或已损坏。请对方重新发送链接，或改发导出的文件。',
  ],
  linkUnpacksTooLarge: [
    'This link unpacks to more than {limit} MB, the limit for a link.',
    '此链接解压后超过了 {limit} MB 的上限。',
  ],
  tooLargeForLink: [
    'This flow is too large for a link, which holds {length} characters or {limit} MB unpacked. Export it as a file instead.',
    '此工作流太大，无法放进链接（上限为 {length} 个字符，解压后 {limit} MB）。请改为导出文件。',
  ],
});
