import { Split } from 'lucide-react';
import { isObject, toText, type Json, type JsonObject } from '../../core/json.ts';
import { defineMessages } from '../../i18n/messages.ts';
import type { KindView } from '../view.ts';

const t = defineMessages({
  title: ['Condition', '条件分支'],
  summary: ['Takes one of several paths', '按条件选择一条路径'],
  yes: ['yes', '是'],
  no: ['no', '否'],
  else: ['else', '否则'],
});

// prettier-ignore
const signs = new Map<Json, string>([
  ['equals', '='], ['notEquals', '≠'], ['contains', '∋'], ['notContains', '∌'], ['greaterThan', '>'], ['lessThan', '<'],
  ['isEmpty', '= ∅'], ['isNotEmpty', '≠ ∅'], ['matches', '~'],
]);

function branchOn(left: string): JsonObject {
  return { branches: [{ port: 'yes', match: 'all', rules: [{ left, op: 'equals', right: '' }] }] };
}

export const view: KindView = {
  icon: Split,
  title: () => t('title'),
  summary: () => t('summary'),
  family: 'logic',
  keywords: '条件分支 if else then switch case branch router route when 如果 否则 判断 路由',
  initial: () => ({ config: branchOn('') }),
  wire: (left) => ({ config: branchOn(left) }),
  lines: () => [],
  portLabel: (port) => (port === 'yes' || port === 'no' || port === 'else' ? t(port) : undefined),
  describePort({ config: { branches } }, port) {
    const branch = Array.isArray(branches) && branches.filter(isObject).find((candidate) => candidate.port === port);
    if (!branch) return '';
    const [rule, ...others] = Array.isArray(branch.rules) ? branch.rules.filter(isObject) : [];
    if (branch.code !== undefined || !rule) return '';
    const test = [toText(rule.left), signs.get(rule.op ?? 'equals'), toText(rule.right), others.length > 0 && '…'];
    return test.filter(Boolean).join(' ');
  },
};
