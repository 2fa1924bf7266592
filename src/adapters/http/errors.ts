import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('network', {
  badRelay: [
    'The relay for {origin} is not an http:// or https:// address. Correct it in the settings.',
    '{origin} 的中转地址不是 http:// 或 https:// 地址。请在设置中更正。',
  ],
  badHeader: [
    'The header "{name}" cannot be sent. A name has no spaces, and a value is one line of Latin characters: percent-encode anything else, or send it in the body.',
    '无法发送请求头“{name}”。名称不能含空格，值只能是单行拉丁字符；其他内容请先做百分号编码，或放入请求体。',
  ],
  ownHeader: [
    'The header "{name}" is only for the editor to speak to the tabloom command, so nothing was sent. Remove it.',
    '请求头“{name}”仅供编辑器与 tabloom 命令通信，因此请求未发出。请删除它。',
  ],
  bodyNotAllowed: [
    'A {method} request cannot have a body. Remove the body or use POST.',
    '{method} 请求不能带请求体。请删除请求体或改用 POST。',
  ],
  charset: [
    'The Content-Type header names {charset}, but a body is always sent as UTF-8, so the server would misread this one. Nothing was sent. Write charset=utf-8.',
    'Content-Type 请求头声明了 {charset}，但请求体总是以 UTF-8 发送，服务器会读错，因此请求未发出。请改为 charset=utf-8。',
  ],
  noCredential: [
    'There is no credential named "{name}". Add it in the settings, or for the command set {variable} and {variable}_ORIGIN.',
    '没有名为“{name}”的凭据。请在设置中添加；使用命令行时请设置 {variable} 和 {variable}_ORIGIN。',
  ],
  noCredentialKey: [
    'The credential "{name}" needs the name of the header or parameter that carries it. Set it on the node.',
    '凭据“{name}”缺少请求头或查询参数的名称。请在节点上填写。',
  ],
  wrongOrigin: [
    'The credential "{name}" is not allowed to go to {origin}, so nothing was sent. If you trust that origin, add it to the credential.',
    '凭据“{name}”不允许发往 {origin}，请求未发出。如果信任该来源，请将其加入凭据的允许列表。',
  ],
  redacted: [
    '{value} holds "[redacted]" where a secret was removed, so nothing was sent. To send a secret, use a credential. If an earlier step fetched it, run that step again.',
    '{value} 中的密钥已被替换为“[redacted]”，因此请求未发出。如需发送密钥，请使用凭据；如果它来自前面的步骤，请重新运行该步骤。',
  ],
  redirect: [
    '{origin} answered with a redirect, which a request that carries the credential "{name}" does not follow. Use the final address.',
    '{origin} 返回了重定向，而携带凭据“{name}”的请求不会跟随重定向。请改用最终地址。',
  ],
  seeOther: [
    '{origin} answered with status 303 and pointed to {location}, which cannot be followed with the body. That may be the result of the request or a sign-in page: check whether it took effect before you send it again.',
    '{origin} 返回了状态码 303 并指向 {location}，跟随它会丢失请求体。那里可能是请求的结果，也可能是登录页：再次发送前请先确认请求是否已生效。',
  ],
  unsentHeaders: [
    'These headers were not sent, as only the browser or Node may set them: {names}.',
    '以下请求头只能由浏览器或 Node 设置，因此没有发送：{names}。',
  ],
  unreadable: [
    'The response from {origin} holds characters that could not be read as {encoding}. Each is shown as “\ufffd”.',
    '{origin} 的响应中有无法按 {encoding} 读取的字符，均显示为“\ufffd”。',
  ],
  bodyRedirect: [
    '{origin} redirected the request to {location} with status {status}, which cannot be followed with its body. Use the final address.',
    '{origin} 以状态码 {status} 把请求重定向到 {location}，跟随它会丢失请求体。请改用最终地址。',
  ],
  hiddenRedirect: [
    '{origin} answered the request with a redirect. It was not followed, as a browser might drop the body, and the server may or may not have acted on it. Use the final address (check https and the last slash), or run the flow with the tabloom command.',
    '{origin} 对请求返回了重定向。浏览器跟随重定向时可能丢弃请求体，因此没有跟随；服务器可能已处理该请求，也可能没有。请改用最终地址（检查 https 和末尾的斜杠），或用 tabloom 命令运行工作流。',
  ],
  cookie: [
    'A browser does not let a page send a Cookie header, so nothing was sent. Remove the header, or run the flow with the tabloom command.',
    '浏览器不允许网页发送 Cookie 请求头，因此请求未发出。请删除该请求头，或用 tabloom 命令运行工作流。',
  ],
  brokenJson: [
    '{origin} labelled its response as JSON, but its {size} bytes are not valid JSON. It may have been cut short: try again, or check the server.',
    '{origin} 声明响应为 JSON，但这 {size} 字节不是有效的 JSON，可能已被截断。请重试，或检查服务器。',
  ],
  preflight: [
    'The browser could not reach {origin}. The likely cause is CORS. The server must allow {page} with Access-Control-Allow-Origin, and also each of these with Access-Control-Allow-Headers or -Methods: {asked}. Remove any header that the API does not need, send it through a relay, or run the flow with the tabloom command.',
    '浏览器无法访问 {origin}。很可能是跨域（CORS）限制。服务器需要通过 Access-Control-Allow-Origin 允许 {page}，并通过 Access-Control-Allow-Headers 或 -Methods 允许以下各项：{asked}。可以删除接口不需要的请求头，经由中转发送，或改用 tabloom 命令运行工作流。',
  ],
  timeout: [
    '{origin} did not finish answering within {seconds} s. Raise the timeout on the node if it needs longer.',
    '{origin} 未在 {seconds} 秒内完成响应。如需更长时间，请调高节点的超时设置。',
  ],
  tooLarge: [
    'The response from {origin} is larger than the limit of {megabytes} MB. Ask for less, such as one page at a time.',
    '{origin} 的响应超过了 {megabytes} MB 的上限。请减少请求的数据量，例如分页获取。',
  ],
  cors: [
    'The browser could not reach {origin}. The likely cause is CORS: the server does not accept requests from web pages. Have it allow {page} with Access-Control-Allow-Origin, send it through a relay, or run the flow with the tabloom command.',
    '浏览器无法访问 {origin}。很可能是跨域（CORS）限制：该服务器不接受网页发起的请求。可以让服务器通过 Access-Control-Allow-Origin 允许 {page}，经由中转发送，或改用 tabloom 命令运行工作流。',
  ],
  noAnswer: [
    'Nothing answered at {origin}. Check that the server is running, and that the address and the port are right. If so, it shuts out all web pages: send it through a relay, or use the tabloom command.',
    '{origin} 没有任何响应。请确认服务已启动，且地址和端口正确。如果都没有问题，说明它拒绝一切网页访问：请经由中转发送，或改用 tabloom 命令。',
  ],
  mixedContent: [
    'A page served over https may not call {origin}. Use its https address, send it through a relay, or run the flow with the tabloom command.',
    '通过 https 打开的页面不能请求 {origin}。请改用它的 https 地址，经由中转发送，或改用 tabloom 命令运行工作流。',
  ],
  offline: [
    '{origin} cannot be reached because this device is offline. Reconnect and try again.',
    '设备处于离线状态，无法访问 {origin}。请联网后重试。',
  ],
  refused: [
    '{origin} refused the connection. Check that the server is running and that the port is right.',
    '{origin} 拒绝了连接。请确认服务已启动且端口正确。',
  ],
  unknownHost: [
    'The host of {origin} was not found. Check its spelling and your network.',
    '找不到 {origin} 的主机。请检查拼写和网络。',
  ],
  certificate: [
    'No secure connection could be made to {origin} ({reason}). Check its certificate, and whether it speaks https at all.',
    '无法与 {origin} 建立安全连接（{reason}）。请检查它的证书，以及它是否支持 https。',
  ],
  dropped: [
    '{origin} closed the connection before it finished answering. Try again, or set a retry on the node.',
    '{origin} 在响应完成前断开了连接。请重试，或为节点设置重试。',
  ],
  unreachable: [
    'The request to {origin} failed ({reason}). Check the address and your network.',
    '请求 {origin} 失败（{reason}）。请检查地址和网络。',
  ],
});
