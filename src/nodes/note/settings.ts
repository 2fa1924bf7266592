import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';
import { widths } from './node.ts';

const t = defineMessages({ text: ['Text', '内容'], width: ['Width', '宽度'] });

export const settings: KindSettings = () => ({
  main: [
    { type: 'text', key: 'text', label: t('text'), lines: 6, plain: true },
    { type: 'number', key: 'width', label: t('width'), ...widths, integer: true },
  ],
});
