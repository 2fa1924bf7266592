import { defineMessages } from '../../i18n/messages.ts';

export const t = defineMessages({
  run: ['Run', '运行'],
  stop: ['Stop', '停止'],
  more: ['More ways to start', '更多启动方式'],
  withInputs: ['Run with other inputs…', '使用其他输入运行…'],
  changed: ['Run only what changed', '只运行有改动的部分'],
  runNode: ['Run this node', '运行此节点'],
  runUpTo: ['Run up to here', '运行到此处'],
  rerunFrom: ['Re-run from here', '从此处重新运行'],
  unpinAll: ['Unpin all outputs', '取消固定所有输出'],
  history: ['Show run history', '查看运行历史'],

  cancel: ['Cancel', '取消'],
  inputsTitle: ['Run “{flow}”', '运行“{flow}”'],
  aloneHint: ['These stand in for what a caller would pass.', '这些值用来代替调用方传入的内容。'],
  openSettings: ['Open settings', '打开设置'],
  setRelay: ['Set a relay', '设置中转地址'],
  repeatTitle: ['Send this call?', '要发送此调用吗？'],
  same: [
    'This call was already made, and it changes something. Sending it again does so twice.',
    '此调用已执行过，且会修改数据。再次发送将重复执行。',
  ],
  doubtful: [
    'This call was tried before, and failed or never ended. It may have taken effect all the same.',
    '此调用之前尝试过，但失败了或没有结束，不过它可能已经生效。',
  ],
  similar: [
    'A call like this one was already made, and it changes something. This may be a repeat.',
    '之前已执行过类似的调用，且会修改数据。这可能是一次重复调用。',
  ],
  unknown: [
    'This call changes something, and there is no record of whether it was made before.',
    '此调用会修改数据，且没有记录表明它之前是否执行过。',
  ],
  earlierCall: ['Sent earlier', '之前发送的内容'],
  forAll: ['Do the same for this node’s other such calls', '对此节点的其他同类调用也这样处理'],
  send: ['Send it', '发送'],
  reuse: ['Use the earlier result', '使用之前的结果'],
});
