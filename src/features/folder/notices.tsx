import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { describeFailure } from '../../i18n/messages.ts';
import { Button } from '../../ui/controls/button.tsx';
import { Notice } from '../../ui/notice.tsx';
import { folderStore } from '../../workspace/folder/state.ts';
import type { Issue } from '../../workspace/folder/sync.ts';
import { attempt } from '../../workspace/notices.ts';
import { openOverlay, useFlow } from '../editor/index.ts';
import { openFolderDialog } from './entry.tsx';
import { t } from './messages.ts';

type Line = { tone: 'warning' | 'danger'; text: string; action?: [label: string, run: () => unknown] };

function lineOf(issue: Issue): Line {
  if (issue.type === 'fault') return { tone: 'danger', text: `${describeFailure(issue.failure)} ${t('untouched')}` };
  if (issue.type === 'secret') {
    const review = async (): Promise<void> => (await import('./review-secrets.ts')).reviewSecrets(issue);
    return { tone: 'warning', text: t('secret', { name: issue.name }), action: [t('review'), review] };
  }
  const { id, name, path, mine, theirs } = issue;
  const compare = (): unknown =>
    openOverlay(async () => (await import('./conflict-dialog.tsx')).ConflictDialog, { id });
  const text = t(!mine ? 'flowTrashed' : theirs ? 'bothChanged' : 'fileDeleted', { name, path });
  return { tone: 'warning', text, action: [t('compare'), compare] };
}

/** What needs the user, the open flow's first. */
export function useLines(): Line[] {
  const { name = '', outage, unlock, issues = [] } = useStore(folderStore) ?? {};
  const open = useFlow(({ id }) => id);
  if (!outage) return issues.toSorted((a, b) => Number(b.id === open) - Number(a.id === open)).map(lineOf);
  const text = [t('outage', { name }), describeFailure(outage), t('editsWait')].join(' ');
  return [{ tone: 'warning', text, action: unlock && [t('unlock'), unlock] }];
}

export function LineNotice({
  line,
  className,
  children,
}: {
  line: Line;
  className?: string;
  children?: ReactNode;
}): ReactNode {
  const { tone, text, action } = line;
  return (
    <Notice tone={tone} className={className}>
      <div className="flex items-start gap-2">
        <span className="mr-auto max-h-24 overflow-auto whitespace-pre-line">{text}</span>
        {action && (
          <Button size="sm" className="-my-0.5 shrink-0" onClick={() => attempt(action[1])}>
            {action[0]}
          </Button>
        )}
        {children}
      </div>
    </Notice>
  );
}

const mostShown = 2;

export function TopNotices(): ReactNode {
  const lines = useLines();
  return (
    <section aria-label={t('title')} className="shrink-0">
      {lines.slice(0, mostShown).map((line, index) => (
        <LineNotice key={index} line={line} className="rounded-none border-b px-3">
          {index === mostShown - 1 && lines.length > mostShown && (
            <Button size="sm" className="-my-0.5 shrink-0" onClick={() => attempt(openFolderDialog)}>
              {t('more', { count: lines.length })}
            </Button>
          )}
        </LineNotice>
      ))}
    </section>
  );
}
