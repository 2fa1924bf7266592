import { defineErrors } from '../failure.ts';

export const errors = defineErrors('reference', {
  malformed: [
    '{text} is not a reference or a JavaScript expression. Write one as {example}, or write {braces} to keep the braces as text.',
    '{text} 不是有效的引用或 JavaScript 表达式。引用应写成 {example}；若花括号只是普通文本，请写成 {braces}。',
  ],
  filter: [
    '{text} has a single |, but braces hold JavaScript, which has no filters. Write a fallback as a ?? "none", and a filter as a method, such as list.join(", ").',
    '{text} 含有单个 |，但花括号内是 JavaScript，没有过滤器。备用值请写成 a ?? "none"，过滤器请改用方法，例如 list.join(", ")。',
  ],
  filterLike: [
    '{text} gives the text "{fallback}" where the value is missing; it applies no filter. If you meant a filter or ||, write JavaScript, such as list.length. If you meant the text, put it in single quotes.',
    '{text} 会在缺少值时给出文本“{fallback}”，并不会应用过滤器。若想用过滤器，请改写为 JavaScript，例如 list.length；若确实需要这段文本，请改用单引号。',
  ],
  integer: [
    '{text} has an integer too large to stay exact. Put it in quotes, or end it with n for a BigInt.',
    '{text} 中的整数过大，无法保持精确。请给它加上引号，或在末尾加 n 写成 BigInt。',
  ],
  syntax: ['{text} has a syntax error: {message}.', '{text} 有语法错误：{message}。'],
  unknownName: [
    '{text} uses "{name}", which is neither the id of a node nor a part of JavaScript. Put text in quotes, and read a node by its name as {example}.',
    '{text} 用到了“{name}”，它既不是节点 ID，也不是 JavaScript 的内置名称。文本请加引号；按名称读取节点请写成 {example}。',
  ],
  foreign: [
    '{text} is not how Tabloom writes this. Write {correct}.',
    '{text} 不是 Tabloom 的写法。请改写为 {correct}。',
  ],
  statement: [
    '{text} stays in the text as it is: there are no Jinja statements here. Choose with {choice}, and list with {list}.',
    '{text} 会原样留在文本中：这里不支持 Jinja 语句。条件请写成 {choice}，列表请写成 {list}。',
  ],
  inBody: [
    '{reference} points to the body of "{loop}", which gives its output only to "{loop}". Read it there, as {example}.',
    '{reference} 指向“{loop}”的循环体，其输出只会交给“{loop}”。请从那里读取，例如 {example}。',
  ],
  threw: ['{expression} failed: {message}', '{expression} 出错：{message}'],
  failed: ['{expression} failed. {cause}', '{expression} 出错。{cause}'],
  endless: [
    '{expression} ran past the time limit of {seconds} s. Look for an endless loop or a slow regular expression.',
    '{expression} 超过了 {seconds} 秒的时间上限。请检查是否有死循环或过慢的正则表达式。',
  ],
  undefined: [
    '{expression} gave undefined. Check the names in it; if there may be no value, add ?? null.',
    '{expression} 的结果是 undefined。请检查其中的名称；如果允许没有值，请加上 ?? null。',
  ],
  unfit: [
    '{expression} gave {kind}, which is no value that a flow can hold. Check the calculation and the values that it reads.',
    '{expression} 的结果含有 {kind}，流程无法保存这样的值。请检查计算过程及其读取的值。',
  ],
  notEvaluated: ['{expression} has a value only while its node runs.', '{expression} 只有在节点运行时才有值。'],
  inKey: [
    '{reference} stands in a name, where references are not filled in. Write a body as JSON text, or build the object in a Code node.',
    '{reference} 位于名称中，该处的引用不会被填入。请把请求体写成 JSON 文本，或在代码节点中构造该对象。',
  ],
  credentialPlace: [
    '{reference} can stand only in the URL, query, headers or body of an HTTP or MCP node.',
    '{reference} 只能用在 HTTP 或 MCP 节点的 URL、查询参数、请求头或请求体中。',
  ],
  credentialForm: [
    'Write a credential as {example}, with nothing else in its braces.',
    '凭据应写成 {example}，花括号内不能有其他内容。',
  ],
  notRun: [
    '{reference} has no value, because "{node}" did not run. Add a fallback after ??, such as {example}.',
    '{reference} 没有值，因为“{node}”没有运行。可在 ?? 后加上备用值，例如 {example}。',
  ],
  noField: [
    '{reference} has no value: {place} has no "{key}". It has: {fields}.',
    '{reference} 没有值：{place} 中没有“{key}”。现有字段：{fields}。',
  ],
  noItem: [
    '{reference} has no value: {place} is a list of {length}.',
    '{reference} 没有值：{place} 是一个长度为 {length} 的列表。',
  ],
  noParts: [
    '{reference} has no value: {place} is {value}, which has no "{key}".',
    '{reference} 没有值：{place} 的值是 {value}，其中没有“{key}”。',
  ],
});
