import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('test', {
  damaged: ['Test {number} cannot be read: {cause}', '无法读取第 {number} 个测试：{cause}'],
  runFailed: ['The run failed: {cause}', '运行失败：{cause}'],
  inTurn: ['Turn {number}: {cause}', '第 {number} 轮：{cause}'],
  output: ['The output', '输出'],
  field: ['The output "{field}"', '输出“{field}”'],
  missing: ['{subject} does not exist. The outputs are: {fields}.', '{subject}不存在。现有输出：{fields}。'],
  equals: ['{subject} is not what was expected.', '{subject}与预期不符。'],
  contains: ['{subject} does not contain {value}.', '{subject}不包含 {value}。'],
  pattern: ['{subject} does not match /{value}/.', '{subject}不匹配 /{value}/。'],
  schema: ['{subject} does not fit the schema: {faults}', '{subject}不符合 Schema：{faults}'],
  code: ['The code check returned {value} instead of true.', '代码检查返回了 {value}，而不是 true。'],
  broken: ['The check itself failed: {cause}', '检查本身出错：{cause}'],
  neverCalled: ['"{tool}" was never called.', '“{tool}”从未被调用。'],
  otherArguments: ['"{tool}" was never called with the expected arguments.', '“{tool}”从未以预期的参数被调用。'],
  otherResult: ['"{tool}" did not return what was expected.', '“{tool}”的返回值与预期不符。'],
  called: ['"{tool}" was called, but must not be.', '“{tool}”不应被调用，却被调用了。'],
  order: ['The tools were not called in the expected order.', '工具的调用顺序与预期不符。'],
  iterations: [
    '"{node}" took {count} iterations, more than the {limit} allowed.',
    '“{node}”迭代了 {count} 次，超过了允许的 {limit} 次。',
  ],
});
