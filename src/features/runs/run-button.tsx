import { Play, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { attempt } from '../editor/report.ts';
import { runFlowNow, stopRuns } from './actions.ts';
import { t } from './messages.ts';
import { useRuns } from './store.ts';

export function RunButton(): ReactNode {
  const running = useRuns(({ active }) => active.length > 0);
  return (
    <Button variant="primary" icon={running ? Square : Play} onClick={() => attempt(running ? stopRuns : runFlowNow)}>
      {t(running ? 'stop' : 'run')}
    </Button>
  );
}
