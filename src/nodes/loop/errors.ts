import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('loop', {
  notList: [
    'The items must be a list such as ["a", "b"], or a count of 0 or more, but are {value}.',
    '循环项必须是列表（如 ["a", "b"]）或不小于 0 的次数，实际为 {value}。',
  ],
  tooMany: ['There are {count} items; the limit is {limit}.', '共有 {count} 个循环项，上限为 {limit}。'],
  item: ['The item at index {index} failed: {cause}', '索引为 {index} 的循环项失败：{cause}'],
  someFailed: ['{count} of {total} items failed.', '{total} 个循环项中有 {count} 个失败。'],
});
