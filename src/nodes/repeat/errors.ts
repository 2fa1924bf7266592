import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('repeat', {
  noUntil: [
    'Say when to stop, such as {example}. To run every round, choose to continue at the limit.',
    '请填写停止条件，例如 {example}。如需跑满所有轮次，请选择达到上限后继续。',
  ],
  notExpression: [
    'The whole condition must be inside one pair of braces, such as {example}. As it is, it is text, which always counts as true.',
    '整个条件必须写在一对花括号内，例如 {example}。现在它是一段文本，始终会被当作成立。',
  ],
  round: ['Round {round} failed: {cause}', '第 {round} 轮失败：{cause}'],
  until: [
    'The condition could not be read after round {round}: {cause}',
    '第 {round} 轮结束后无法求出停止条件：{cause}',
  ],
  limit: [
    'The condition still did not hold after round {rounds}, the last one allowed. Allow more rounds, or choose to continue at the limit.',
    '到第 {rounds} 轮（上限）结束时，停止条件仍未成立。请提高轮数上限，或选择达到上限后继续。',
  ],
  wentOn: [
    'The condition still did not hold after round {rounds}, the last one allowed.',
    '到第 {rounds} 轮（上限）结束时，停止条件仍未成立。',
  ],
  oddlyHeld: [
    'It stopped after round {round} because the condition gave {value}, which counts as true. Write a comparison, such as .length > 0 or === "true".',
    '第 {round} 轮后已停止：停止条件的值为 {value}，被当作成立。请改写为比较，例如 .length > 0 或 === "true"。',
  ],
  someFailed: ['{count} of {total} rounds failed.', '{total} 轮中有 {count} 轮失败。'],
});
