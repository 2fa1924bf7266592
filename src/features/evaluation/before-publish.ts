import type { Flow } from '../../core/flow/types.ts';
import { listOf } from '../../core/json.ts';
import { defineMessages } from '../../i18n/messages.ts';
import { findRecord } from '../../storage/flows.ts';
import { choose } from '../../ui/overlays/prompts.tsx';
import { compareWithVersion } from '../../workspace/evaluation/setup.ts';
import { openFlow } from '../../workspace/library/navigation.ts';

const t = defineMessages({
  title: ['Compare with version {version} first?', '先与版本 {version} 比较吗？'],
  message: [
    'An evaluation shows which of this flow’s cases the draft gets right or wrong, beside version {version}. You see the number of runs before it starts.',
    '评估会对照版本 {version}，显示草稿在此工作流的哪些用例上答对或答错。开始前会先告知运行次数。',
  ],
  skip: ['Publish without comparing', '不比较，直接发布'],
  compare: ['Compare', '比较'],
});

/** Whether to go on and publish. */
export async function offerComparison({ id, evaluation }: Flow): Promise<boolean> {
  const version = (await findRecord(id))?.versions.at(-1)?.version;
  if (version === undefined || !listOf(evaluation?.cases).length || !listOf(evaluation?.checks).length) return true;
  const choice = await choose({
    title: t('title', { version }),
    message: t('message', { version }),
    choices: [
      { value: 'skip', label: t('skip') },
      { value: 'compare', label: t('compare'), variant: 'primary' },
    ],
  });
  if (choice === 'compare' && (await openFlow(id))) await compareWithVersion(version);
  return choice === 'skip';
}
