import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  files: ['Files', '文件'],
  attach: ['Attach files', '添加附件'],
  dropToAttach: ['Drop to attach', '松开即可添加附件'],
  chooseOne: ['Choose a file, or drop it here', '选择文件，或拖到此处'],
  chooseMany: ['Choose files, or drop them here', '选择文件，或拖到此处'],
  adding: ['Adding {name}…', '正在添加 {name}…'],
  open: ['Preview {name}', '预览 {name}'],
  remove: ['Remove {name}', '移除 {name}'],
  save: ['Download {name}', '下载 {name}'],
  download: ['Download', '下载'],
  more: ['{count} more', '还有 {count} 个'],
  tooMany: ['At most {limit} files go together. Not added: {names}.', '一次最多 {limit} 个文件。未添加：{names}。'],
  onlyOne: ['This takes one file, and was given {count}.', '此处只接受一个文件，但收到了 {count} 个。'],
  unreadable: [
    '“{name}” could not be read. If it is a folder, add the files inside it.',
    '无法读取“{name}”。如果它是文件夹，请添加其中的文件。',
  ],
  gone: ['Not stored here', '未存储在此处'],
  goneHint: [
    'The content of this file is not stored here. Add the file again to use it.',
    '此文件的内容未存储在此处。如需使用，请重新添加。',
  ],
  noPreview: ['This file has no preview. Download it to open it.', '此文件无法预览，请下载后打开。'],
  source: ['Shown as source text, since it could hold a script.', '此文件可能包含脚本，因此仅显示源文本。'],
  page: ['Page {number}', '第 {number} 页'],
  firstPages: ['The preview shows at most {count} pages.', '预览最多显示 {count} 页。'],
  start: ['Only the start is shown.', '仅显示开头部分。'],
});
