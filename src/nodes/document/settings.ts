import { encodings } from '../../core/files/encodings.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  file: ['File', '文件'],
  fileHint: [
    'PDF, Word, Excel, PowerPoint, HTML, Markdown, CSV, JSON or text',
    'PDF、Word、Excel、PowerPoint、HTML、Markdown、CSV、JSON 或纯文本',
  ],
  encoding: ['Encoding', '编码'],
  encodingHint: ['For a text file that does not state its own', '用于未声明编码的文本文件'],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'input', name: 'file', label: t('file'), hint: t('fileHint'), lines: 1 }],
  advanced: [
    { type: 'choice', key: 'encoding', label: t('encoding'), hint: t('encodingHint'), choices: [...encodings] },
  ],
});
