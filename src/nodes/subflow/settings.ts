import { defineMessages } from '../../i18n/messages.ts';
import type { KindSettings } from '../settings.ts';

const t = defineMessages({
  subflow: ['Subflow', '子工作流'],
  inputs: ['Inputs', '输入'],
  wait: ['Wait for it to finish', '等待其运行结束'],
  noWait: [
    'It runs alongside this flow, and this node gives no result.',
    '子工作流与当前工作流同时运行，该节点没有结果。',
  ],
});

export const settings: KindSettings<{ subflowId: string; wait: boolean }> = ({ config, onlyTool }) => {
  const chosen = config.subflowId !== '';
  return {
    undecided: !chosen,
    main: [
      {
        type: 'subflow',
        key: 'subflowId',
        nameKey: 'subflowName',
        versionKey: 'version',
        starter: ['subflow-trigger', 'subflow-output'],
        label: t('subflow'),
      },
      chosen && { type: 'inputs', label: t('inputs') },
      chosen &&
        !onlyTool && { type: 'switch', key: 'wait', label: t('wait'), hint: config.wait ? undefined : t('noWait') },
    ],
  };
};
