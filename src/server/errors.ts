import { defineErrors } from '../core/failure.ts';

export const errors = defineErrors('server', {
  token: [
    'This needs the server’s token, as `Authorization: Bearer TOKEN`.',
    '此操作需要服务器的令牌：`Authorization: Bearer TOKEN`。',
  ],
  foreignHost: [
    'Without TABLOOM_TOKEN, this server answers only at 127.0.0.1 or localhost.',
    '未设置 TABLOOM_TOKEN 时，此服务器只在 127.0.0.1 或 localhost 上应答。',
  ],
  foreignSite: [
    'This request comes from another site. The owner can allow that site with --allow-origin.',
    '此请求来自其他站点。所有者可以用 --allow-origin 允许该站点。',
  ],
  noRoute: [
    'There is nothing at {path}. /openapi.json lists the routes.',
    '{path} 不存在。/openapi.json 列出了所有路由。',
  ],
  method: ['{path} takes only {methods}.', '{path} 只接受 {methods}。'],
  notJson: [
    'The request’s body must be a whole JSON object, in UTF-8.',
    '请求正文必须是完整的 JSON 对象，并使用 UTF-8 编码。',
  ],
  tooLarge: ['The request is larger than {megabytes} MB. Send less.', '请求超过 {megabytes} MB，请减少内容。'],
  badPart: ['The request’s {place} is missing or not of the right form.', '请求中的 {place} 缺失或格式不对。'],
  unknownPart: [
    'The request has a part {place}, which this server does not know.',
    '请求中含有此服务器不认识的 {place}。',
  ],
  unsupported: ['A flow cannot honour {place}. Leave it out.', '工作流无法支持 {place}，请去掉它。'],
  noMessage: ['This flow is a chat, and needs a message.', '此工作流是对话，需要一条消息。'],
  needsMessage: ['{place} goes only with a message.', '{place} 只能与消息一起使用。'],
  twice: ['The request gives "{name}" twice. Leave one out.', '请求重复给出了“{name}”，请去掉一个。'],
  notPublic: ['A visitor cannot set "{name}".', '访客不能设置“{name}”。'],
  ownerApproves: ['Only the owner can answer this.', '只有所有者可以答复此项。'],
  noRun: ['There is no such run. It may have expired.', '没有这次运行，它可能已过期。'],
  noTrace: [
    'This run has no trace: it is under way, was interrupted, or was too large to keep.',
    '这次运行没有追踪记录：它仍在进行、已被中断，或因过大而未保存。',
  ],
  noConversation: [
    'There is no such conversation. It may have expired. Start a new one.',
    '没有这个对话，它可能已过期。请开始新的对话。',
  ],
  conversationBusy: [
    'The last turn of this conversation, run {runId}, has not ended. Wait for it, answer it or stop it.',
    '此对话的上一轮（运行 {runId}）尚未结束。请等待、回答或停止它。',
  ],
  keyReused: [
    'This Idempotency-Key was used for another request. Give each request its own.',
    '此 Idempotency-Key 已用于另一个请求。请为每个请求使用不同的值。',
  ],
  keySpent: [
    'This Idempotency-Key has run, as {runId}, but its result is no longer kept. Nothing ran again.',
    '此 Idempotency-Key 已运行过（{runId}），但结果已不再保留。没有再次运行。',
  ],
  answered: [
    'This has been answered already, or the run waits no longer. Nothing ran.',
    '此项已被回答，或运行已不再等待。没有运行任何内容。',
  ],
  noAnswers: ['Give at least one answer, under its waiting id.', '请至少给出一个回答，并以其等待 ID 为键。'],
  waits: [
    'The run {runId} waits for a person. Its result will be at /runs/{runId}, which also says what it waits for.',
    '运行 {runId} 正在等待人工处理。可在 /runs/{runId} 查看等待的内容和最终结果。',
  ],
  stopped: ['The run was stopped.', '运行已停止。'],
  tooLong: [
    'The run was stopped after {seconds} seconds. To allow more, pass --limit runSeconds=N.',
    '运行在 {seconds} 秒后被停止。如需更长时间，请传入 --limit runSeconds=N。',
  ],
  noSystem: [
    'This flow has no place for a system message. Leave it out, or give the flow’s trigger a field named "system".',
    '此工作流无法接收系统消息。请去掉它，或为工作流的触发器添加名为“system”的字段。',
  ],
  interrupted: [
    'The process that ran this ended before the run did. These changes were begun, and may have taken effect: {begun}',
    '执行此运行的进程在运行结束前退出。以下更改已经开始，可能已生效：{begun}',
  ],
  hidden: [
    'Something went wrong, and this could not be finished. If it happens again, give the owner this number: {runId}',
    '出了问题，未能完成。如果再次发生，请把此编号告知所有者：{runId}',
  ],
  noPictures: ['This app cannot see pictures. Describe it in words instead.', '此应用无法识别图片，请改用文字描述。'],
  busy: ['The server is running all that it may. Try again in a moment.', '服务器已满负荷，请稍后再试。'],
  closing: ['The server is shutting down. Try again in a moment.', '服务器正在关闭，请稍后再试。'],
  unavailable: ['The server cannot reach its store. Try again in a moment.', '服务器无法访问其存储，请稍后再试。'],
  notKept: [
    'The run {runId} has ended, but the server cannot reach its store. Do not send it again: the result will be at /runs/{runId} once the store is back.',
    '运行 {runId} 已结束，但服务器无法访问其存储。请勿重发：存储恢复后可在 /runs/{runId} 查看结果。',
  ],
  internal: ['The server met a fault of its own. Its log says more.', '服务器内部出错，详情见其日志。'],
  tooMany: ['That was too many requests. Try again in a minute.', '请求过多，请一分钟后再试。'],
  tokensSpent: ['Today’s allowance is used up. Try again tomorrow.', '今天的额度已用完，请明天再试。'],
  privateAddress: [
    '{origin} is a private address that the flow’s author did not write in this node, so nothing was sent to it. To allow it, pass --allow-private {origin}.',
    '{origin} 是私有地址，且并非工作流作者在此节点中写明的地址，因此没有向它发送任何内容。如需允许，请传入 --allow-private {origin}。',
  ],
  publicNeedsToken: [
    'A public flow needs a token of at least 16 characters, which keeps the owner’s routes from visitors. Set TABLOOM_TOKEN, or the option `token`.',
    '公开的工作流需要至少 16 个字符的令牌，以防访客使用所有者的路由。请设置 TABLOOM_TOKEN 或 `token` 选项。',
  ],
  badToken: [
    'The token must be printable ASCII without spaces, as a header carries it.',
    '令牌必须是不含空格的可打印 ASCII 字符，因为它要放在请求头中。',
  ],
  privateField: [
    'The field "{name}" is required, and visitors cannot set it. Mark it public, or give it a default.',
    '字段“{name}”是必填项，但访客不能设置它。请将其标为公开，或为其提供默认值。',
  ],
  badOrigin: [
    '"{origin}" is no origin. Write one like https://shop.example.',
    '“{origin}”不是来源。请写成 https://shop.example 的形式。',
  ],
  badLimit: [
    'The limit "{name}" does not exist, or is not a number above 0. The limits are: {names}.',
    '限制“{name}”不存在，或不是大于 0 的数字。可用的限制有：{names}。',
  ],
  plainStore: ['A served flow needs a store made by `openStore`.', '对外提供的工作流需要由 `openStore` 创建的存储。'],
  noModelName: [
    '"{node}" names no model, and neither does its connection. Set OPENAI_MODEL, or the connection’s `model`.',
    '“{node}”及其连接都没有指定模型。请设置 OPENAI_MODEL，或连接的 `model`。',
  ],
  noOrigins: [
    'The credential "{name}" may go nowhere. Name its origins in {variable}_ORIGIN, or in its `origins`.',
    '凭据“{name}”不允许发往任何地方。请在 {variable}_ORIGIN 或其 `origins` 中列出来源。',
  ],
});
