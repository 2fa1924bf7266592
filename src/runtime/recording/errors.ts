import { defineErrors } from '../../core/failure.ts';

export const effectNames = defineErrors('effect', {
  model: ['model request', '模型请求'],
  http: ['HTTP request', 'HTTP 请求'],
  code: ['script', '脚本'],
  knowledge: ['knowledge search', '知识库检索'],
  mcpTools: ['request for MCP tools', 'MCP 工具列表请求'],
  mcpCall: ['MCP call', 'MCP 调用'],
  approve: ['request for approval', '审批请求'],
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
  notRepeated: [
    '{call} was not sent, because it changes something and may repeat an earlier call.',
    '未发送 {call}：它会修改数据，并且可能与之前的调用重复。',
  ],
  damaged: ['The recording is damaged: {cause}', '录制已损坏：{cause}'],
  badBase: ['a request builds on one that is not there.', '某个请求所依据的请求不存在。'],
});
