import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('test', {
  damaged: ['Test {number} cannot be read: {cause}', '无法读取第 {number} 个测试：{cause}'],
  waits: [
    'It waits for a person at {span}, and the test holds no answer for that. Run the flow, answer, and save that run as a test.',
    '运行在 {span} 处等待回答，而测试中没有对应的回答。请运行工作流并作答，再把那次运行保存为测试。',
  ],
  runFailed: ['The run failed: {cause}', '运行失败：{cause}'],
  inTurn: ['Turn {number}: {cause}', '第 {number} 轮：{cause}'],
  output: ['The output', '输出'],
  field: ['The output "{field}"', '输出“{field}”'],
  missing: ['{subject} does not exist. The outputs are: {fields}.', '{subject}不存在。现有输出：{fields}。'],
  equals: ['{subject} is not what was expected.', '{subject}与预期不符。'],
  number: [
    '{subject} is not a number within {tolerance} of {value}.',
    '{subject}不是与 {value} 相差不超过 {tolerance} 的数字。',
  ],
  contains: ['{subject} does not contain {value}.', '{subject}不包含 {value}。'],
  pattern: ['{subject} does not match /{value}/.', '{subject}不匹配 /{value}/。'],
  schema: ['{subject} does not fit the schema: {faults}', '{subject}不符合 Schema：{faults}'],
  code: ['The code check returned {value} instead of true.', '代码检查返回了 {value}，而不是 true。'],
  broken: ['The check itself failed: {cause}', '检查本身出错：{cause}'],
  neverCalled: ['"{tool}" was never called.', '“{tool}”从未被调用。'],
  otherArguments: ['"{tool}" was never called with the expected arguments.', '“{tool}”从未以预期的参数被调用。'],
  otherResult: ['"{tool}" did not return what was expected.', '“{tool}”的返回值与预期不符。'],
  called: ['"{tool}" was called, but must not be.', '“{tool}”不应被调用，却被调用了。'],
  toolChanged: [
    '"{tool}" gives the model another result than when the test was recorded.',
    '“{tool}”返回给模型的结果与录制测试时不同。',
  ],
  scriptChanged: [
    'In "{tool}", the script "{node}" gives another value than when the test was recorded.',
    '“{tool}”中的脚本“{node}”返回的值与录制测试时不同。',
  ],
  nodeFailed: ['"{node}" failed: {cause}', '“{node}”执行失败：{cause}'],
  ofFailedRun: [
    'A run that failed cannot be saved as a test. Fix the cause, resume the run, and save that. {cause}',
    '失败的运行无法保存为测试。请修复原因并继续运行，然后再保存。{cause}',
  ],
  ofStoppedRun: [
    'A run that was stopped cannot be saved as a test. Resume it, and save it when it has ended.',
    '已停止的运行无法保存为测试。请继续运行，结束后再保存。',
  ],
  ofOtherFlow: [
    'This cannot be saved as a test, because the flow now asks something else. It was edited since, or a fork ran with other settings. {cause}',
    '无法保存为测试，因为工作流现在发出的请求已不同：之后编辑过工作流，或分叉使用了其他设置。{cause}',
  ],
  order: ['The tools were not called in the expected order.', '工具的调用顺序与预期不符。'],
  iterations: [
    '"{node}" took {count} iterations, more than the {limit} allowed.',
    '“{node}”迭代了 {count} 次，超过了允许的 {limit} 次。',
  ],
});
