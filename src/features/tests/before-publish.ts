import type { Flow } from '../../core/flow/types.ts';
import { choose } from '../../ui/overlays/prompts.tsx';
import { showDrawer } from '../../workspace/view.ts';
import { t, tally } from './messages.ts';

/** Whether to go on and publish. */
export async function offerTestsBeforePublish(flow: Flow): Promise<boolean> {
  const count = flow.tests?.length ?? 0;
  if (count === 0) return true;
  const choice = await choose({
    title: t('offerTitle'),
    message: t('offer', { count }),
    choices: [
      { value: 'skip', label: t('skip') },
      { value: 'run', label: t('runAll'), variant: 'primary' },
    ],
  });
  if (choice !== 'run') return choice === 'skip';

  const { runTests } = await import('../../workspace/tests/run-tests.ts');
  const outcomes = await runTests({ flow });
  if (outcomes.every(({ verdict }) => verdict === 'passed')) return true;
  const next = await choose({
    title: t('notAllPassed'),
    message: tally(outcomes),
    choices: [
      { value: 'publish', label: t('publishAnyway') },
      { value: 'show', label: t('showTests'), variant: 'primary' },
    ],
  });
  if (next === 'show') showDrawer('tests');
  return next === 'publish';
}
