import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('sandbox', {
  threw: ['The code failed: {message}', '代码运行出错：{message}'],
  threwAt: ['The code failed on line {line}: {message}', '代码第 {line} 行出错：{message}'],
  unavailable: [
    '{cause}. Code has no network, page, files or modules: use an HTTP node to call a service, and pass data in as inputs.',
    '{cause}。代码无法访问网络、页面、文件或模块：请用 HTTP 节点调用服务，并通过输入传入数据。',
  ],
  syntax: ['The code has a syntax error on line {line}: {message}', '代码第 {line} 行有语法错误：{message}'],
  timeout: [
    'The code timed out: it ran past its time limit of {seconds} s. Look for an endless loop or a slow regular expression, or raise the limit.',
    '代码运行超时（时间上限为 {seconds} 秒）。请检查是否有死循环或过慢的正则表达式，或调高时间上限。',
  ],
  memory: [
    'The code ran out of memory: the limit is {megabytes} MB. Look for a list or text that grows without end, or pass it less data.',
    '代码内存不足（上限为 {megabytes} MB）。请检查是否有无限增长的列表或文本，或减少传入的数据。',
  ],
  recursion: [
    'The code overflowed the call stack. Look for recursion that never ends, or use a loop instead.',
    '代码的调用栈溢出。请检查是否有无法结束的递归，或改用循环。',
  ],
  neverSettles: [
    'The code awaits a promise that never settles. Make sure that it is resolved or rejected.',
    '代码在等待一个永远不会完成的 Promise。请确保它会被 resolve 或 reject。',
  ],
  notJson: [
    'The code returned something that cannot be JSON ({reason}). Return plain objects, lists, text, numbers or booleans.',
    '代码的返回值无法转换为 JSON（{reason}）。请返回普通对象、列表、文本、数字或布尔值。',
  ],
  invalid: [
    'The code returned {kind} at {path}. Check the calculation and the values that it reads; return null for no value.',
    '代码在 {path} 处返回了 {kind}。请检查计算过程及其读取的值；如果表示没有值，请返回 null。',
  ],
  unfit: [
    'The code returned a value of type {kind} at {path}, which JSON cannot hold. Return plain objects, lists, text, numbers, booleans or null.',
    '代码在 {path} 处返回了 {kind} 类型的值，JSON 无法表示。请返回普通对象、列表、文本、数字、布尔值或 null。',
  ],
  notAwaited: [
    'The code returned a Promise at {path}. Put await before it, or use await Promise.all(list) for a list of them.',
    '代码在 {path} 处返回了 Promise。请在它前面加上 await；如果是列表，请使用 await Promise.all(list)。',
  ],
  undefined: [
    'The code returned undefined. Check the names in what it returns; if there may be no value, add ?? null.',
    '代码返回了 undefined。请检查返回值中用到的名称；如果允许没有值，请加上 ?? null。',
  ],
  noReturn: [
    'The code ended without returning its result. End it with a return, such as return main(inputs), or with return null if it has no result.',
    '代码结束时没有返回结果。请以 return 结尾，例如 return main(inputs)；如果没有结果，请写 return null。',
  ],
  unfinished: [
    'The code returned while the async callback of a forEach or map was still running. Use for…of with await, or await Promise.all(list.map(…)).',
    '代码返回时，forEach 或 map 的 async 回调仍在运行。请改用 for…of 加 await，或 await Promise.all(list.map(…))。',
  ],
  logFull: ['The console is full, so later output is left out.', '控制台输出已达上限，后续内容已省略。'],
  crashed: [
    'The code sandbox could not run ({reason}). Try again; in a browser, reload the page first.',
    '代码沙箱无法运行（{reason}）。请重试；如果在浏览器中，请先刷新页面。',
  ],
});
