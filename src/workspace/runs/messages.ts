import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  emptyFlow: ['Add a node first: there is nothing to run yet.', '请先添加节点：目前还没有可运行的内容。'],
  fixFirst: [
    'Fix {count} problems before running. In “{node}”: {problem}',
    '运行前请先解决 {count} 个问题。“{node}”：{problem}',
  ],
  fixFirst_one: ['Fix this before running. In “{node}”: {problem}', '运行前请先解决此问题。“{node}”：{problem}'],
  chatFirst: [
    'Send a message first. Then you can run parts of the flow on it.',
    '请先发送一条消息，之后就可以基于它运行工作流的一部分。',
  ],
  neverRuns: [
    '“{node}” never runs: connect it, or give it to an agent.',
    '“{node}”不会运行：请连接它，或将它交给智能体。',
  ],
  fromCase: [
    'This run builds on an evaluation. It leaves stored state alone, and asks before it sends a change.',
    '此次运行基于一次评估：不会改动已保存的状态，发送修改前会先询问。',
  ],
  notKept: ['This run could not be kept in history. {cause}', '无法将此次运行保存到历史记录。{cause}'],
});
