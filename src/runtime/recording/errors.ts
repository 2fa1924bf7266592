import { defineErrors } from '../../core/failure.ts';

export const effectNames = defineErrors('effect', {
  model: ['model request', '模型请求'],
  http: ['HTTP request', 'HTTP 请求'],
  code: ['script', '脚本'],
  knowledge: ['knowledge search', '知识库检索'],
  document: ['reading of a document', '文档读取'],
  state: ['use of state', '状态读写'],
  mcpTools: ['request for MCP tools', 'MCP 工具列表请求'],
  mcpCall: ['MCP call', 'MCP 调用'],
  approve: ['request for approval', '审批请求'],
  ask: ['question', '提问'],
  moment: ['reading of the clock', '时钟读取'],
});

export const errors = defineErrors('recording', {
  differs: [
    'The {effect} at {span} differs from the recording in {path}: it was {was}, and is now {now}. Record the run again.',
    '{span} 处的{effect}与录制不一致，差异在 {path}：原为 {was}，现为 {now}。请重新录制。',
  ],
  absent: [
    'The {effect} at {span} is not in the recording. Record the run again.',
    '录制中没有 {span} 处的{effect}。请重新录制。',
  ],
  unanswered: [
    'The recording ends before the {effect} at {span} was answered. Record the run again.',
    '{span} 处的{effect}尚未得到响应，录制就结束了。请重新录制。',
  ],
  lostSecret: [
    'The {effect} holds "[redacted]" where a secret was removed from the stored run, so it was not sent. Start a new run.',
    '{effect}中的密钥在保存运行记录时已被替换为“[redacted]”，因此未发出。请重新开始一次运行。',
  ],
  editDropped: [
    'The result that you edited is no longer used: what the model reads here has changed, so it was asked again.',
    '你修改过的结果已不再使用：模型在此处读到的内容有变化，因此重新请求了模型。',
  ],
  notRepeated: [
    '{call} was not sent, because it changes something and may repeat an earlier call.',
    '未发送 {call}：它会修改数据，并且可能与之前的调用重复。',
  ],
  earlierWriteKept: [
    'An earlier try of this row had set the state "{key}" to another value. That write stands and the new one was not made, since the key has been written again meanwhile. Check its value.',
    '此行之前的一次尝试已将状态“{key}”设为另一个值。由于该键此后又被写入过，之前的写入保持不变，本次未再写入。请检查它的值。',
  ],
  damaged: ['The recording is damaged: {cause}', '录制已损坏：{cause}'],
  badBase: ['a request builds on one that is not there.', '某个请求所依据的请求不存在。'],
});
