import { Code } from 'lucide-react';
import { toSchema } from '../../core/flow/json-schema.ts';
import { toText } from '../../core/json.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Code', '代码'],
  summary: ['Runs JavaScript in a sandbox', '在沙箱中运行 JavaScript'],
  variable: ['Computes values for later nodes to read', '计算出值，供后续节点引用'],
  python: ['Runs JavaScript. There is no Python', '运行 JavaScript，不支持 Python'],
  delay: ['Waits with setTimeout, up to its time limit', '用 setTimeout 等待，不超过其时间上限'],
});

export const view: KindView = {
  icon: Code,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'data',
  keywords:
    '代码 js javascript script function transform calculate math json parse filter map 脚本 函数 计算 转换 过滤',
  hints: () => [
    { keywords: 'variable variables set assign 变量 赋值', description: t('variable') },
    { keywords: 'python', description: t('python') },
    { keywords: 'wait delay sleep timer 等待 延迟 延时', description: t('delay') },
  ],
  asTool: 'also',
  initial(role) {
    const config = { code: 'return inputs.input;' };
    const parameters = toSchema([{ name: 'input', type: 'text', required: true }]);
    return role === 'tool' ? { config, tool: { name: 'code', description: '', parameters } } : { config };
  },
  wire(input) {
    // What a body is called with is among its inputs already.
    const passed = /^\{\{(inputs\.\w+)\}\}$/.exec(input)?.[1];
    return passed ? { config: { code: `return ${passed};` } } : { inputs: { input } };
  },
  lines: ({ node }) => [
    ...Object.entries(node.inputs).map(([label, value]) => ({ label, value })),
    { value: toText(node.config.code).trim().split('\n', 1)[0], code: true },
  ],
};
