import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  approveTitle: ['Approve {tool}?', '批准 {tool}？'],
  paused: ['“{flow}” is paused until you answer.', '“{flow}”已暂停，等待你的答复。'],
  more: ['{count} more wait after this one.', '之后还有 {count} 个调用在等待。'],
  more_one: ['1 more waits after this one.', '之后还有 1 个调用在等待。'],
  moreShort: ['{count} more after this', '之后还有 {count} 个'],
  fixed: ['Fixed by the flow', '工作流固定的输入'],
  reason: ['Reason, if you decline', '拒绝理由'],
  reasonHint: ['Optional. The model is told.', '可选，会告知模型。'],
  approve: ['Approve', '批准'],
  approveEdited: ['Approve with changes', '按修改批准'],
  decline: ['Decline', '拒绝'],
  stop: ['Stop', '停止'],
  waiting: ['Review {count} waiting calls', '查看 {count} 个待批准的调用'],
  waiting_one: ['Review 1 waiting call', '查看 1 个待批准的调用'],
  request: ['What will be sent', '将要发送的内容'],
  mcpTool: ['Tool', '工具'],
  credential: ['The credential “{name}”', '凭据“{name}”'],
});
