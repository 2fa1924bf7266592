import { defineErrors } from '../../../core/failure.ts';

export const errors = defineErrors('transfer', {
  notImported: ['“{name}” was not imported. {cause}', '未能导入“{name}”。{cause}'],
  brokenLink: [
    'This share link is cut off or damaged. Ask for it again, or for the exported file.',
    '分享链接不完整或已损坏。请对方重新发送链接，或改发导出的文件。',
  ],
  linkUnpacksTooLarge: [
    'This share link unpacks to more than {limit} MB, the limit for a link.',
    '此分享链接解压后超过了 {limit} MB 的上限。',
  ],
  tooLargeForLink: [
    'This flow is too large for a link, which holds {length} characters or {limit} MB unpacked. Export it as a file instead.',
    '此工作流太大，无法放进链接（上限为 {length} 个字符，解压后 {limit} MB）。请改为导出文件。',
  ],
});
