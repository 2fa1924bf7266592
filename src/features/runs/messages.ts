import { defineMessages } from '../../i18n/messages.ts';

/** Only what the first screen shows. */
export const t = defineMessages('run-button', {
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
});
