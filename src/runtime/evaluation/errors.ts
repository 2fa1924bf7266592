import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('evaluation', {
  damaged: ['The flow’s evaluation cannot be read: {cause}', '无法读取工作流的评估设置：{cause}'],
  inCheck: ['Check {number}: {cause}', '第 {number} 项检查：{cause}'],
  inStub: ['The stub for "{name}": {cause}', '“{name}”的模拟结果：{cause}'],
  twoStubs: [
    'There are two stubs for "{name}", and only one can answer. Remove the other.',
    '“{name}”有两个模拟结果，但只有一个能生效。请删除另一个。',
  ],
  inVariant: ['{name}: {cause}', '{name}：{cause}'],
  noChecks: [
    'There is no check, so nothing could pass or fail. Add one to the flow’s evaluation.checks.',
    '没有任何检查，无法判断是否通过。请在工作流的 evaluation.checks 中添加一项。',
  ],
  noCases: ['There are no cases to evaluate.', '没有可供评估的用例。'],
  sameName: ['Two variants are named "{name}". Give each its own name.', '有两个变体都名为“{name}”，请分别命名。'],
  noNode: ['The flow has no node "{id}" to change.', '工作流中没有可修改的节点“{id}”。'],
  noCall: [
    'The flow has no tool or step "{name}" to stub or approve. It has: {names}.',
    '工作流中没有可模拟或批准的工具或步骤“{name}”。现有的：{names}。',
  ],
  notFiles: [
    'The cell "{column}" must hold attached files, but is {value}.',
    '单元格“{column}”应为附件，实际为 {value}。',
  ],
  notTurns: ['The cell "{column}" must be a list like {example}.', '单元格“{column}”应为类似 {example} 的列表。'],
  noColumn: ['There is no column "{column}". The columns are: {columns}.', '不存在“{column}”列。现有的列：{columns}。'],
  twoColumns: ['Two columns are named "{column}". Rename one.', '有两列都名为“{column}”，请重命名其中一列。'],
  notACell: [
    '{text} is not a cell. Only a column can stand in braces here, as in {example}.',
    '{text} 不是单元格。此处的花括号中只能写某一列，例如 {example}。',
  ],
  blankCell: ['The cell "{column}" is blank.', '单元格“{column}”为空。'],
  cellType: ['The cell "{column}" must be {type}, but is {value}.', '单元格“{column}”应为{type}，实际为 {value}。'],
  noAnswer: [
    '"{name}" would change something, and no recording answers it. Nothing was sent. Write a stub for it, or allow it to be sent.',
    '“{name}”会修改数据，而录制中没有对应的结果，因此未发出任何请求。请为它编写模拟结果，或允许真实发送。',
  ],
  noPerson: [
    '"{name}" asks a question, and nobody answers during an evaluation. Write a stub with the answer.',
    '“{name}”提出了问题，而评估期间无人作答。请编写包含回答的模拟结果。',
  ],
  inDoubt: [
    '{call} was begun before and may have taken effect, so it was not sent again.',
    '{call} 之前已经发出，可能已生效，因此未再次发送。',
  ],
  capReached: ['The spending cap of ${cap} was reached.', '已达到 ${cap} 的花费上限。'],
  noPrice: [
    'The price of "{model}" is unknown, so a spending cap cannot be kept. Give its price, or set no cap.',
    '“{model}”的价格未知，无法遵守花费上限。请填写它的价格，或不设上限。',
  ],
  noUsage: [
    '"{model}" did not say how many tokens it used, so the spending cap cannot be kept.',
    '“{model}”未报告 token 用量，无法遵守花费上限。',
  ],
  noJudge: [
    'The judge has no model. Name one in the check, or give its connection a default model.',
    '评审没有可用的模型。请在检查中指定模型，或为其连接设置默认模型。',
  ],
  demoJudge: ['The demo model cannot judge. Connect a model.', '演示模型无法担任评审，请连接模型。'],
  noVerdict: ['The judge gave no verdict. It said: {text}', '评审未给出结论。它的回复是：{text}'],
  rejected: ['The judge failed it: {reason}', '评审判定不通过：{reason}'],
  overruled: ['A person failed it, overruling the judge.', '人工推翻了评审的结论，判定不通过。'],
  notAnswers: ['"reuse" needs the "answers" of an earlier evaluation.', '“reuse”需要之前某次评估的“answers”。'],
  notRun: ['It was not run.', '未运行。'],
});
