import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  text: ['Text', '回复内容'],
  hint: ['Shown in the chat as Markdown, while it forms.', '以 Markdown 形式边生成边显示在聊天中。'],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'input', name: 'text', label: t('text'), hint: t('hint'), lines: 4 }],
});
