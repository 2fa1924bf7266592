import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('condition', {
  port: ['A branch needs a name, and it cannot be "error".', '分支需要名称，且不能是“error”。'],
  emptyBranch: ['The branch "{port}" needs a rule or code.', '分支“{port}”需要规则或代码。'],
  notOrdered: [
    'Cannot compare {left} with {right} by size: both must be numbers, or both dates.',
    '无法比较 {left} 与 {right} 的大小：两者必须都是数字或都是日期。',
  ],
});
