import { FlaskConical } from 'lucide-react';
import { defineMessages } from '../../i18n/messages.ts';
import { currentFlow } from '../../workspace/document.ts';
import { runsStore } from '../../workspace/runs/store.ts';
import { showDrawer } from '../../workspace/view.ts';
import type { Command } from '../editor/index.ts';
import { t as runText } from '../runs/index.ts';

const t = defineMessages({
  runTests: ['Run tests', '运行测试'],
  saveAsTest: ['Save this run as a test…', '将此次运行保存为测试…'],
});

/** Offers to keep a run, or the turns of one conversation in order, as a test of the open flow. */
export async function saveAsTest({ runIds }: { runIds: string[] }): Promise<void> {
  await (await import('./edit-test.ts')).createTest(runIds);
}

export function commands(): Command[] {
  const { shown } = runsStore.getState();
  const { tests } = currentFlow();
  const shared = { group: runText('run'), icon: FlaskConical };
  const runAll = async (): Promise<void> => {
    showDrawer('tests');
    await (await import('../../workspace/tests/run-tests.ts')).runTests();
  };
  return [
    { ...shared, id: 'run-tests', label: t('runTests'), disabled: !tests?.length, run: runAll },
    {
      ...shared,
      id: 'save-as-test',
      label: t('saveAsTest'),
      disabled: !shown?.result || shown.result.status === 'cancelled',
      run: () => shown && saveAsTest({ runIds: [shown.id] }),
    },
  ];
}
