import { StickyNote } from 'lucide-react';
import { toText } from '../../core/json.ts';
import { Markdown } from '../../ui/markdown.tsx';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: StickyNote,
  title: () => t('note'),
  summary: () => t('noteSummary'),
  group: 'data',
  Card: ({ node }) => (
    <div className="min-h-24 rounded-[inherit] bg-warning-soft p-3">
      {node.config.text ? (
        <Markdown text={toText(node.config.text)} />
      ) : (
        <span className="text-muted">{t('emptyNote')}</span>
      )}
    </div>
  ),
};
