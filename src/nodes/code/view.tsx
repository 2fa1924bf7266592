import { Code } from 'lucide-react';
import { toSchema } from '../../core/flow/json-schema.ts';
import { toText } from '../../core/json.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages('code-view', {
  title: ['Code', '代码'],
  summary: ['Runs JavaScript in a sandbox', '在沙箱中运行 JavaScript'],
});

export const view: KindView = {
  icon: Code,
  title: () => t('title'),
  summary: () => t('summary'),
  group: 'data',
  asTool: true,
  initial(role) {
    const config = { code: role === 'body' ? 'return inputs.item;' : 'return inputs.input;' };
    const parameters = toSchema([{ name: 'input', type: 'text', required: true }]);
    return role === 'tool' ? { config, tool: { name: 'code', description: '', parameters } } : { config };
  },
  // A loop's item is among the inputs already.
  wire: (input) => (input === '{{inputs.item}}' ? {} : { inputs: { input } }),
  lines: ({ node }) => [
    ...Object.entries(node.inputs).map(([label, value]) => ({ label, value })),
    { value: toText(node.config.code).trim().split('\n', 1)[0], code: true },
  ],
};
