import { FileText } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Document', '文档'],
  summary: ['Reads a file as text and rows', '把文件读成文本和表格行'],
});

export const view: KindView = {
  icon: FileText,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'data',
  keywords: 'extract parse pdf word docx excel xlsx pptx csv 提取 解析',
  asTool: 'also',
  wire: (file) => ({ inputs: { file } }),
};
