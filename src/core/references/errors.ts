import { defineErrors } from '../failure.ts';

export const errors = defineErrors('reference', {
  malformed: [
    '"{text}" is not a reference. Write one as {example}, or put a backslash before the braces to keep them as text.',
    '“{text}”不是有效的引用。引用应写成 {example}；若只是普通文本，请在花括号前加反斜杠。',
  ],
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
    '{reference} has no value, because "{node}" did not run. Add a fallback after a |, such as {example}.',
    '{reference} 没有值，因为“{node}”没有运行。可在 | 后加上备用值，例如 {example}。',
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
