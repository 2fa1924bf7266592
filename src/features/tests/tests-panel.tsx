import { FlaskConical, Globe, Play, Square } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { readTests } from '../../runtime/tests/format.ts';
import { Button } from '../../ui/controls/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { attempt } from '../../workspace/notices.ts';
import { runTests, testsStore } from '../../workspace/tests/run-tests.ts';
import { useFlow } from '../editor/index.ts';
import { t, tally } from './messages.ts';
import { TestRow } from './test-row.tsx';

export function TestsPanel(): ReactNode {
  const data = useFlow((flow) => flow.tests);
  const tests = useMemo(() => readTests(data), [data]);
  const { outcomes, abort } = useStore(testsStore);
  const known = tests.flatMap((test) => outcomes.get(test.key) ?? []);
  if (tests.length === 0) {
    return (
      <EmptyState icon={FlaskConical} title={t('none')}>
        {t('noneHint')}
      </EmptyState>
    );
  }
  return (
    <div className="flex min-h-0 grow flex-col">
      <div className="flex h-10 shrink-0 items-center gap-1.5 border-b px-3">
        <Button
          size="sm"
          icon={abort ? Square : Play}
          onClick={() => (abort ? abort.abort() : attempt(() => runTests()))}
        >
          {t(abort ? 'stop' : 'runAll')}
        </Button>
        <Button
          size="sm"
          variant="ghost"
          icon={Globe}
          title={t('liveHint')}
          disabled={abort !== undefined}
          onClick={() => attempt(() => runTests({ live: true }))}
        >
          {t('runLive')}
        </Button>
        <span role="status" className="ml-auto truncate text-sm text-muted">
          {known.length > 0 && !abort && tally(known)}
        </span>
      </div>
      <ul aria-label={t('tests')} className="min-h-0 grow overflow-y-auto">
        {tests.map((saved) => (
          <TestRow key={saved.key} saved={saved} />
        ))}
      </ul>
      <p className="shrink-0 border-t p-3 text-sm text-muted">
        {t('fromCommand')} <code className="font-mono whitespace-nowrap text-ink">tabloom test FILE</code>
      </p>
    </div>
  );
}
