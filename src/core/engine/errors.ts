import { defineErrors } from '../failure.ts';

export const errors = defineErrors('run', {
  stopped: ['The run was stopped.', '运行已停止。'],
  tooDeep: [
    'Calls are nested deeper than the limit of {limit}, at "{node}". Check for a subflow that calls itself without end.',
    '在“{node}”处，调用嵌套超过了 {limit} 层的上限。请检查是否有子工作流在无限地调用自身。',
  ],
  tooWide: [
    'The subflow "{flow}" calls itself so often that more than the limit of {limit} nested calls are under way at once.',
    '子工作流“{flow}”不断调用自身，同时进行的嵌套调用超过了 {limit} 个的上限。',
  ],
  tooBusy: [
    'More than the limit of {limit} nodes are running at once. Lower the concurrency of nested loops, or call fewer subflows side by side.',
    '同时运行的节点超过了 {limit} 个的上限。请降低嵌套循环的并发数，或减少并行调用的子工作流。',
  ],
  longTrace: [
    'The trace has passed the limit of {limit} spans. Run this much work with `tabloom run`, which keeps no trace.',
    '追踪记录超过了 {limit} 条的上限。这么大的任务请用 `tabloom run` 运行，它不保留追踪。',
  ],
  deepData: [
    'The result is nested deeper than the limit of {limit} levels.',
    '结果的嵌套层级超过了 {limit} 层的上限。',
  ],
  deepInput: [
    'The input "{name}" holds itself, or is nested deeper than the limit of {limit} levels.',
    '输入“{name}”包含了自身，或嵌套层级超过了 {limit} 层的上限。',
  ],
  pattern: ['The pattern {pattern} could not be matched: {cause}', '无法匹配正则表达式 {pattern}：{cause}'],
  slowPattern: [
    'The pattern {pattern} timed out after {seconds} s. Simplify it: a repeat inside a repeat is the usual cause.',
    '正则表达式 {pattern} 在 {seconds} 秒后超时。请简化它：常见原因是嵌套的重复。',
  ],
  inSubflow: ['In the subflow "{flow}", "{node}" failed: {cause}', '子工作流“{flow}”中的“{node}”失败：{cause}'],
  inGroup: ['In the group "{group}", "{node}" failed: {cause}', '分组“{group}”中的“{node}”失败：{cause}'],
  detachedFailed: [
    'The subflow "{flow}" was not waited for, and failed. {cause}',
    '未被等待的子工作流“{flow}”失败了。{cause}',
  ],
  outputConflict: [
    '"{first}" and "{second}" both ran and gave different values for the output "{name}". Rename one of them.',
    '“{first}”和“{second}”都已运行，且为输出“{name}”给出了不同的值。请重命名其中一个。',
  ],
  declined: ['The user declined "{tool}", so it did not run. {reason}', '用户拒绝了“{tool}”，因此它没有运行。{reason}'],
  ignoredArgument: [
    'The argument "{name}" was ignored, because that input is fixed.',
    '参数“{name}”已被忽略，因为该输入是固定的。',
  ],
  notResent: [
    '{cause} The request may have taken effect, so it was not sent again. If sending it twice does no harm, allow that in the retry settings (retry.unsafe).',
    '{cause}该请求可能已经生效，因此没有重发。如果重复发送没有影响，可在重试设置中允许重发（retry.unsafe）。',
  ],
  differentChange: [
    '"{node}" made a change in an earlier try, and would now make a different one, so the retry was stopped and nothing more was sent. Work out its values before the step that is retried.',
    '“{node}”在之前的尝试中已做出更改，而这次要做的更改与之不同，因此重试已停止，没有再发送请求。请在被重试的步骤之前算好它要用的值。',
  ],
  unknownInput: [
    'The flow has no input named "{name}". Its inputs are: {fields}.',
    '工作流没有名为“{name}”的输入。现有输入：{fields}。',
  ],
  noUser: [
    'State that is kept for a user needs the chat’s userId, and this run has none. Send a message with the input userId, or keep the value for the conversation or the flow.',
    '按用户保存的状态需要聊天的 userId，而本次运行没有。请在发送消息时提供 userId 输入，或改为按对话或工作流保存。',
  ],
  stateWithoutChat: [
    'This run is not part of a conversation, so the value is forgotten when it ends. To keep it between runs, choose the scope "flow".',
    '本次运行不属于任何对话，因此该值会在运行结束后丢弃。如需在多次运行之间保留，请把保存范围设为“工作流”。',
  ],
  noTextField: [
    'This flow cannot take a message: it has neither a Chat trigger nor a text field.',
    '此工作流无法接收消息：它既没有聊天触发器，也没有文本字段。',
  ],
});
