import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  template: ['Template', '模板'],
  inputs: ['Inputs', '输入'],
});

export const settings: KindSettings = () => ({
  main: [{ type: 'text', key: 'template', label: t('template'), lines: 6 }],
  advanced: [{ type: 'inputs', label: t('inputs') }],
});
