import { defineErrors } from '../../core/failure.ts';

/** Why a cURL command or an OpenAPI document is refused, and what is left out of one. */
export const errors = defineErrors('api-import', {
  notCurl: [
    'This is not a cURL command. Paste one that starts with "curl".',
    '这不是 cURL 命令。请粘贴以“curl”开头的命令。',
  ],
  curlQuote: [
    'A quote in the cURL command is never closed. Copy the whole command again.',
    'cURL 命令中有未闭合的引号。请重新复制完整的命令。',
  ],
  curlBytes: [
    'The cURL command holds binary data, which cannot be kept as text. Remove that part.',
    'cURL 命令中含有二进制数据，无法作为文本保存。请删除这一部分。',
  ],
  curlUrl: [
    'The cURL command has no address. Copy the whole command again.',
    'cURL 命令中没有地址。请重新复制完整的命令。',
  ],
  curlAddress: [
    '"{url}" is not one http:// or https:// address. Write the real address into the command.',
    '“{url}”不是单个 http:// 或 https:// 地址。请在命令中写入真实地址。',
  ],
  curlStray: [
    '"{word}" belongs to no option, and the command already has an address. Check the quotes and dashes around it, and paste one request at a time.',
    '“{word}”不属于任何选项，而命令中已经有地址。请检查它前后的引号和连字符，并且每次只粘贴一个请求。',
  ],
  curlOption: [
    'The cURL option {option} is not supported. Remove it from the command.',
    '不支持 cURL 选项 {option}。请从命令中删除。',
  ],
  curlNoValue: [
    'The cURL option {option} has no value. Copy the whole command again.',
    'cURL 选项 {option} 缺少值。请重新复制完整的命令。',
  ],
  curlValue: [
    '"{value}" cannot be used for {option}. Correct it in the command.',
    '“{value}”不能用作 {option} 的值。请在命令中更正。',
  ],
  curlVariable: [
    'Only your shell knows {variable}, and it cannot be filled in later at this place. Write its value into the command.',
    '只有你的终端知道 {variable} 的值，而这个位置无法稍后填入。请把它的值直接写入命令。',
  ],
  curlFile: [
    'The cURL command reads the file "{file}", which a page cannot open. Put its content in the command instead.',
    'cURL 命令需要读取文件“{file}”，网页无法打开它。请把文件内容直接写入命令。',
  ],
  curlTwoBodies: [
    'The cURL command has both --form and --data, but a request has one body. Remove one of them.',
    'cURL 命令同时使用了 --form 和 --data，但一个请求只有一个请求体。请删除其中之一。',
  ],
  curlBody: [
    'A {method} request cannot have a body here. Use -X POST if the API takes it, or -G to send the data as the query.',
    '这里的 {method} 请求不能带请求体。如果接口支持，请改用 -X POST；或用 -G 把数据作为查询参数发送。',
  ],
  curlCurly: ['Curly quotes were read as straight ones.', '弯引号已按直引号处理。'],
  curlNotJson: [
    'The body is labelled as JSON but is not valid JSON. It will be sent as it is.',
    '请求体标记为 JSON，但不是有效的 JSON，将按原样发送。',
  ],
  curlRest: ['Left out, as it is for the shell: {text}', '以下内容属于终端命令，已略去：{text}'],
  curlOptions: ['Left out, as a node has no such settings: {options}', '节点没有对应的设置，以下选项已略去：{options}'],
  curlForbidden: [
    'Left out, because a browser will not send them: {names}',
    '以下请求头浏览器不允许发送，已略去：{names}',
  ],
  curlBrowser: [
    'Left out, because the browser added them by itself: {names}',
    '以下请求头是浏览器自行添加的，已略去：{names}',
  ],
  openApiSyntax: ['The document is neither JSON nor YAML: {reason}', '该文档既不是 JSON 也不是 YAML：{reason}'],
  notOpenApi: [
    'This is not an OpenAPI document: it needs "openapi: 3.x" or "swagger: 2.0" at the top.',
    '这不是 OpenAPI 文档：顶层需要有“openapi: 3.x”或“swagger: 2.0”。',
  ],
  openApiRef: [
    '"{ref}" is not in this document, so what it describes is missing. Bundle the document into one file to keep it.',
    '文档中没有“{ref}”，它所描述的部分因此缺失。如需保留，请先把文档合并为单个文件。',
  ],
  openApiServer: [
    'The document names no full server address. Put one at the start of the URL.',
    '文档没有给出完整的服务器地址。请在 URL 开头补上。',
  ],
  openApiBody: [
    'A body of type {type} cannot be sent, so it was left out.',
    '无法发送 {type} 类型的请求体，已将其省略。',
  ],
  openApiGetBody: [
    'A {method} request cannot have a body, so it was left out.',
    '{method} 请求不能带请求体，已将其省略。',
  ],
  openApiParameter: [
    'The parameter "{name}" was left out, because a page cannot send it.',
    '网页无法发送参数“{name}”，已将其省略。',
  ],
  openApiStyle: [
    'The parameter "{name}" was left out, because its style "{style}" is not supported.',
    '不支持参数“{name}”的格式“{style}”，已将其省略。',
  ],
  openApiSecurity: [
    'The sign-in method "{name}" is not supported, so the request goes without it.',
    '不支持认证方式“{name}”，请求将不带该认证信息。',
  ],
  openApiCookie: [
    'It signs in with the cookie "{name}", which the tabloom command sends but a page cannot.',
    '它通过 Cookie“{name}”认证；tabloom 命令可以发送，网页无法发送。',
  ],
  openApiOperation: [
    '{operation} was left out, because a node cannot send it.',
    '节点无法发送 {operation}，已将其省略。',
  ],
});
