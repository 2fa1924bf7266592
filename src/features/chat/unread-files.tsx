import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { triggerInputs } from '../../core/engine/start.ts';
import { toFailure, type Failure } from '../../core/failure.ts';
import type { FileValue } from '../../core/files/file.ts';
import { filesInput, givenFiles, upTo } from '../../core/flow/edits/obvious-files.ts';
import type { Plan } from '../../core/flow/plan.ts';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { analysisStore } from '../../workspace/analysis.ts';
import { editNode } from '../../workspace/document.ts';
import { t } from './messages.ts';

/** Why the flow would refuse a message with these attachments, if it would. */
export function refusalOf(plan: Plan, files: readonly FileValue[]): Failure | undefined {
  try {
    if (files.length > 0) triggerInputs(plan, {}, '', [...files]);
    return undefined;
  } catch (error) {
    return toFailure(error);
  }
}

/** Says, before they are sent, that attachments would reach no node, and offers them to the first model. */
export function UnreadFiles({ files }: { files: readonly FileValue[] }): ReactNode {
  const { main, findPlan } = useStore(analysisStore, ({ program }) => program);
  const refusal = refusalOf(main, files);
  if (refusal) return <Notice tone="warning">{describeFailure(refusal)}</Notice>;
  const given = givenFiles(main, findPlan);
  if (!given || given.isRead) return null;
  const [offer] = main.order.flatMap((step) => {
    const input = step.step ? filesInput(step, findPlan) : undefined;
    return input && !step.node.inputs[input] && upTo(step).has(given.trigger) ? { input, node: step.node } : [];
  });
  const action = offer && (
    <Button size="sm" onClick={() => editNode(offer.node.id, ({ inputs }) => (inputs[offer.input] = given.reference))}>
      {t('giveFiles', { node: offer.node.name })}
    </Button>
  );
  return (
    <Notice tone="warning" action={action}>
      {t('unread')}
    </Notice>
  );
}
