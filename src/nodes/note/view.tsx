import { StickyNote } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import type { KindView } from '../view.ts';
import { fitWidth } from './node.ts';

const t = defineMessages({
  title: ['Note', '便签'],
  summary: ['A sticky note that never runs', '只作说明，不会运行'],
});

export const view: KindView = {
  icon: StickyNote,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'data',
  keywords: '便签 comment sticky 注释 备注 笔记',
  Card: onDemand(async () => (await import('./card.tsx')).NoteCard),
  width: ({ config: { width } }) => (typeof width === 'number' ? fitWidth(width) : undefined),
};
