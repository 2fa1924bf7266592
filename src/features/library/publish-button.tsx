import { Check } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { findPublished, versions } from '../../storage/versions.ts';
import { Button } from '../../ui/controls/button.tsx';
import { sameBehaviour } from '../../workspace/library/records.ts';
import { attempt } from '../../workspace/notices.ts';
import { useFlow, useQuery } from '../editor/index.ts';
import { actions } from './commands.ts';
import { t } from './messages.ts';

export function PublishButton(): ReactNode {
  const id = useFlow((flow) => flow.id);
  // A storage outage has its own notice.
  const latest = useQuery(versions, () => findPublished(id).catch(() => undefined), id);
  const upToDate = useFlow((flow) => !!latest && sameBehaviour(flow, latest));
  const [publishing, setPublishing] = useState(false);
  function publish(): void {
    if (publishing) return;
    setPublishing(true);
    attempt(() => actions.publish.run().finally(() => setPublishing(false)));
  }
  const status = latest && {
    variant: 'ghost' as const,
    icon: upToDate ? Check : actions.versions.icon,
    title: t('versions'),
    onClick: () => attempt(actions.versions.run),
    children: t(upToDate ? 'published' : 'differs', { version: latest.version! }),
  };
  // Publish turns into the status in place, and so keeps the focus.
  return (
    <>
      {status && !upToDate && <Button {...status} />}
      {upToDate ? <Button {...status} /> : <Button onClick={publish}>{t('publish')}</Button>}
    </>
  );
}
