import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('http-node', {
  noUrl: ['Enter a URL.', '请填写 URL。'],
  status: ['{method} {url} answered with status {status}. {body}', '{method} {url} 返回了状态码 {status}。{body}'],
  segment: [
    '{reference} would make a part of the URL\'s path "{segment}", which points somewhere else. The request was not sent.',
    '{reference} 会使 URL 路径中的一段变成“{segment}”，从而指向别处。请求未发送。',
  ],
  header: [
    'The header "{name}" holds a line break or a character outside Latin-1, which a header cannot carry.',
    '请求头“{name}”含有换行或 Latin-1 之外的字符，请求头无法携带这些内容。',
  ],
  badJson: ['The body is not valid JSON: {body}', '请求体不是有效的 JSON：{body}'],
  bodyWithGet: [
    'A {method} request cannot have a body, so this one is not sent.',
    '{method} 请求不能带请求体，因此该请求体不会被发送。',
  ],
  noKey: ['Name the header or parameter that carries the credential.', '请填写用于携带凭据的请求头或参数名。'],
});
