import { Bot, Plus, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../../ui/controls/button.tsx';
import { EmptyState } from '../../ui/empty-state.tsx';
import { currentFlow } from '../../workspace/document.ts';
import { attempt } from '../../workspace/notices.ts';
import { t } from './messages.ts';
import { openNodePicker } from './popups.ts';

/** A second click can land before the button is gone. */
async function start(): Promise<void> {
  const { addChatAgent } = await import('./edits/add-node.ts');
  if (currentFlow().nodes.length === 0) addChatAgent();
}

export function EmptyCanvas(): ReactNode {
  const actions = (
    <>
      <Button variant="primary" icon={Bot} onClick={() => attempt(start)}>
        {t('startAgent')}
      </Button>
      <Button icon={Plus} onClick={(event) => openNodePicker(event.currentTarget)}>
        {t('chooseNode')}
      </Button>
    </>
  );
  return (
    <EmptyState
      icon={Workflow}
      title={t('emptyTitle')}
      action={actions}
      className="pointer-events-none absolute inset-0 z-10 [&_button]:pointer-events-auto"
    >
      {t('emptyText')}
    </EmptyState>
  );
}
