import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages('note-settings', { text: ['Text', '内容'] });

export const settings: KindSettings = () => ({
  main: [{ type: 'text', key: 'text', label: t('text'), lines: 6, plain: true }],
});
