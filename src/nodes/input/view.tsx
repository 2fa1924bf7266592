import { TextCursorInput } from 'lucide-react';
import type { Field } from '../../core/flow/types.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages('input-view', {
  title: ['Input', '输入'],
  summary: ['Starts with values that you enter', '从你填写的值开始'],
});

export const view: KindView = {
  icon: TextCursorInput,
  title: () => t('title'),
  summary: () => t('summary'),
  group: 'start',
  initial: () => ({ config: { fields: [{ name: 'text', type: 'text', required: true }] } }),
  lines: ({ config }) =>
    (config as { fields: Field[] }).fields.map((field) => ({ label: field.name, value: field.default ?? '—' })),
};
