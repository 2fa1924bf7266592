import { defineErrors } from '../../core/failure.ts';

export const errors = defineErrors('checkpoint', {
  notOne: ['This is not a Tabloom checkpoint, so nothing ran.', '这不是 Tabloom 检查点，因此没有运行任何内容。'],
  version: [
    'This checkpoint was made by another version of Tabloom, so nothing ran. Go on with that version.',
    '此检查点由其他版本的 Tabloom 生成，因此没有运行任何内容。请用那个版本继续。',
  ],
  damaged: [
    'The checkpoint is damaged or was edited, so nothing ran.',
    '检查点已损坏或被修改过，因此没有运行任何内容。',
  ],
  otherFlow: [
    'The checkpoint belongs to another flow, "{flow}", so nothing ran.',
    '此检查点属于另一个工作流“{flow}”，因此没有运行任何内容。',
  ],
  changed: [
    'The flow has changed since this run began to wait, so nothing ran. Go on with the flow as it was, or start a new run.',
    '此次运行开始等待之后，工作流已被修改，因此没有运行任何内容。请用修改前的工作流继续，或重新运行。',
  ],
  unknownId: [
    'Nothing is waiting under the id "{id}", so nothing ran. These are: {ids}.',
    '没有 ID 为“{id}”的等待项，因此没有运行任何内容。正在等待的有：{ids}。',
  ],
  strayed: [
    'The run cannot go on: the {effect} at {span} is not the one that was made before it waited. A node there gives different results from the same inputs.',
    '运行无法继续：{span} 处的{effect}与等待之前发出的不同。那里有节点对相同的输入给出了不同的结果。',
  ],
  notApproval: [
    'The answer must be an object with `approved` as true or false, and at most `arguments` and `reason`.',
    '回答必须是一个对象，其中 `approved` 为 true 或 false，且至多另含 `arguments` 和 `reason`。',
  ],
});
