import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('condition', {
  port: ['A branch needs a name, and it cannot be "error".', '分支需要名称，且不能是“error”。'],
  emptyBranch: ['The branch "{port}" needs a rule or code.', '分支“{port}”需要规则或代码。'],
  blankLeft: [
    'This rule has nothing to test. Enter a value, or remove the rule.',
    '此规则没有要判断的内容。请填写一个值，或删除该规则。',
  ],
  blankRight: [
    'This rule has nothing to compare with. Enter a value, or choose "is empty".',
    '此规则没有用来比较的值。请填写一个值，或改选“为空”。',
  ],
  badPattern: [
    'The pattern {pattern} could not be matched: it is not a JavaScript regular expression. Check its brackets and backslashes.',
    '无法匹配 {pattern}：它不是有效的 JavaScript 正则表达式。请检查其中的括号和反斜杠。',
  ],
  slashes: [
    'The pattern /{word}/ can be read in two ways. Write {word} to match the word, or \\/{word}\\/ to match the slashes too.',
    '正则表达式 /{word}/ 有两种理解。只匹配这个词请写 {word}；连同斜杠一起匹配请写 \\/{word}\\/。',
  ],
  noSize: [
    'Cannot compare {value} by size. Enter a number such as 12.5, a date such as 2027-01-31, or a reference.',
    '{value} 无法比较大小。请填写数字（如 12.5）、日期（如 2027-01-31）或引用。',
  ],
  notOrdered: [
    'Cannot compare {left} with {right} by size: both must be numbers, or both dates.',
    '无法比较 {left} 与 {right} 的大小：两者必须都是数字或都是日期。',
  ],
});
