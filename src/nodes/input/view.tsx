import { TextCursorInput } from 'lucide-react';
import type { Field } from '../../core/flow/types.ts';
import { t } from '../view-messages.ts';
import type { KindView } from '../view.ts';

export const view: KindView = {
  icon: TextCursorInput,
  title: () => t('input'),
  summary: () => t('inputSummary'),
  group: 'start',
  initial: () => ({ config: { fields: [{ name: 'text', type: 'text', required: true }] } }),
  lines: ({ config }) =>
    (config as { fields: Field[] }).fields.map((field) => ({ label: field.name, value: field.default ?? '—' })),
};
