import { defineErrors } from '../failure.ts';

export const errors = defineErrors('agent', {
  emptyPrompt: ['The prompt is empty.', '提示词为空。'],
  toolFailed: ['The tool "{tool}" failed: {cause}', '工具“{tool}”失败：{cause}'],
  speakerFailed: [
    'The agent "{agent}" had the conversation, and failed: {cause}',
    '智能体“{agent}”接手对话后失败：{cause}',
  ],
  speakerGone: [
    'The conversation was with "{agent}", which is no longer a handoff of this agent, so this agent took it back.',
    '对话原本由“{agent}”负责，但它已不再是此智能体的转交对象，因此由此智能体收回。',
  ],
  speakerUnfit: [
    'The conversation was with "{agent}", which could not start, so this agent took it back. {cause}',
    '对话原本由“{agent}”负责，但它无法启动，因此由此智能体收回。{cause}',
  ],
  secondTransfer: [
    'The call did not run: "{tool}" comes before it, and the conversation can go only one way.',
    '调用没有运行：“{tool}”排在它之前，而对话只能交给一方。',
  ],
  secondAnswer: [
    'The result of "{tool}" is not in the answer: a call before it in the same reply gave the answer.',
    '“{tool}”的结果没有进入回答：同一次回复中排在它之前的调用已给出回答。',
  ],
  unknownTool: [
    'There is no tool named "{tool}". The tools are: {tools}.',
    '没有名为“{tool}”的工具。可用的工具：{tools}。',
  ],
  cutCall: [
    'The call was cut off before its arguments were complete, so it did not run. Call again with shorter arguments.',
    '调用在参数写完之前被截断，因此没有运行。请用更短的参数重新调用。',
  ],
  unparsable: [
    'The arguments are not a valid JSON object, so the call did not run: {text}',
    '参数不是有效的 JSON 对象，因此调用没有运行：{text}',
  ],
  invalidArguments: [
    'The arguments are invalid, so the call did not run. {faults}',
    '参数无效，因此调用没有运行。{faults}',
  ],
  unknownArgument: [
    '{place} is not a parameter. The right names are: {known}.',
    '{place} 不是参数。正确的名称有：{known}。',
  ],
  cutAnswer: [
    "The answer was cut off by the model's token limit. Ask for less, or set the maximum tokens to accept a cut answer.",
    '回答因达到模型的 token 上限而被截断。请减少要求的内容，或设置最大 token 数以接受被截断的回答。',
  ],
  notStructured: ['The answer does not fit the output schema. {faults}', '回答不符合输出结构。{faults}'],
  notJson: ['It is not valid JSON.', '它不是有效的 JSON。'],
  wholeValue: ['The value', '该值'],
  notAllowed: ['{place} is not allowed.', '不允许出现 {place}。'],
  brokenRule: ['{place} is {value}, which does not fit {rule}.', '{place} 为 {value}，不符合 {rule}。'],
  endlessRef: ['A $ref leads back to itself without end.', '有一个 $ref 无限地指回自身。'],
  budgetSpent: [
    'The model was not asked, because an agent above has used up its budget of {limit} tokens.',
    '上层智能体已用完 {limit} token 的预算，因此没有再请求模型。',
  ],
  max_iterations: [
    'The agent was stopped: it reached its limit of {limit} iterations without an answer.',
    '智能体已被停止：达到 {limit} 次迭代上限，仍未给出回答。',
  ],
  repeated_calls: [
    'The agent was stopped: it kept repeating the same tool calls, with the same results.',
    '智能体已被停止：它在重复相同的工具调用，且结果不变。',
  ],
  token_budget: [
    'The agent was stopped: it used up its budget of {limit} tokens.',
    '智能体已被停止：{limit} token 的预算已用完。',
  ],
  max_tokens: ['The answer was cut off at the maximum of {limit} tokens.', '回答在达到 {limit} token 的上限时被截断。'],
});
