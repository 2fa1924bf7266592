import { TextCursorInput } from 'lucide-react';
import { describeValue, takesFiles } from '../../core/files/file.ts';
import { namer } from '../../core/flow/edits/names.ts';
import type { Field } from '../../core/flow/types.ts';
import { objectsIn } from '../../core/json-path.ts';
import { toText } from '../../core/json.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Input', '输入'],
  summary: ['Starts with values you enter', '从你填写的值开始'],
  variable: ['Named values that any later node can read', '带名称的值，后续节点都能引用'],
});

export const view: KindView = {
  icon: TextCursorInput,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'start',
  keywords: '输入 form field parameter manual trigger begin 表单 字段 参数',
  hints: () => [{ keywords: 'variable variables 变量', description: t('variable') }],
  initial(_role, flow) {
    const fields = flow?.nodes.flatMap(({ config }) => objectsIn(config.fields)) ?? [];
    const name = namer(
      fields.map((field) => toText(field.name)),
      '',
    )('text');
    return { config: { fields: [{ name, type: 'text', required: true }] } };
  },
  lines: ({ config }) =>
    (config as { fields: Field[] }).fields.map((field) => ({
      label: field.name,
      value: (takesFiles(field) ? describeValue(field.default) || undefined : field.default) ?? '—',
    })),
};
