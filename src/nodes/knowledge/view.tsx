import { BookOpen } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Knowledge', '知识库'],
  summary: ['Searches your documents', '检索你的文档'],
});

export const view: KindView = {
  icon: BookOpen,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'data',
  keywords: '知识库 rag retrieval retrieve vector embedding pdf file 搜索 向量 文件',
  asTool: 'also',
  wire: (query) => ({ inputs: { query } }),
};
