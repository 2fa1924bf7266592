import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

import { operators } from './rules.ts';

const t = defineMessages({
  branches: ['Branches', '分支'],
  hint: ['The first branch that holds is taken; otherwise "else".', '走第一个成立的分支；都不成立时走 else。'],
  inputs: ['Inputs for code', '供代码使用的输入'],
  equals: ['equals', '等于'],
  notEquals: ['does not equal', '不等于'],
  contains: ['contains', '包含'],
  notContains: ['does not contain', '不包含'],
  greaterThan: ['is greater than', '大于'],
  lessThan: ['is less than', '小于'],
  isEmpty: ['is empty', '为空'],
  isNotEmpty: ['is not empty', '不为空'],
  matches: ['matches regex', '匹配正则'],
});

export const settings: KindSettings<{ branches: { code?: string }[] }> = ({ config }) => {
  const inputs = { type: 'inputs', label: t('inputs') } as const;
  const hasCode = config.branches.some(({ code }) => code !== undefined);
  const choices = operators.map((value) => ({ value, label: t(value), unary: value.endsWith('Empty') }));
  return {
    main: [
      { type: 'branches', key: 'branches', label: t('branches'), hint: t('hint'), operators: choices },
      hasCode && inputs,
    ],
  };
};
