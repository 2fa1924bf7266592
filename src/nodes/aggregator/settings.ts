import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  mode: ['Result', '结果'],
  first: ['First', '第一个'],
  list: ['List', '列表'],
  object: ['Object', '对象'],
  firstHint: [
    'The output of the first connected node that ran. Use it to rejoin branches.',
    '取第一个已运行的上游节点的输出，适合合并分支。',
  ],
  listHint: ['A list of the outputs of the connected nodes that ran.', '把已运行的上游节点的输出汇总为列表。'],
  objectHint: ['The outputs of the connected nodes that ran, by node id.', '按节点 ID 汇总已运行的上游节点的输出。'],
});

const modes = ['first', 'list', 'object'] as const;

export const settings: KindSettings<{ mode: (typeof modes)[number] }> = ({ config }) => ({
  main: [
    {
      type: 'choice',
      key: 'mode',
      label: t('mode'),
      hint: t(`${config.mode}Hint`),
      choices: modes.map((value) => ({ value, label: t(value) })),
    },
  ],
});
