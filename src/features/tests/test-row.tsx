import {
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleStop,
  CircleX,
  Ellipsis,
  Globe,
  ListTree,
  LoaderCircle,
  Pencil,
  Play,
  Trash2,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { toText } from '../../core/json.ts';
import type { SavedTest } from '../../runtime/tests/format.ts';
import { Badge } from '../../ui/badge.tsx';
import { Button, IconButton } from '../../ui/controls/button.tsx';
import { Menu } from '../../ui/overlays/menu.tsx';
import { toast } from '../../ui/overlays/toast.tsx';
import { attempt } from '../../workspace/notices.ts';
import { runTests, testsStore } from '../../workspace/tests/run-tests.ts';
import { removeTest } from '../../workspace/tests/saved-tests.ts';
import { showInTrace } from '../trace/index.ts';
import { BreachView } from './breach-view.tsx';
import { editTest, recordAgain } from './edit-test.ts';
import { t } from './messages.ts';

const looks = {
  passed: { tone: 'success', icon: CircleCheck },
  failed: { tone: 'danger', icon: CircleX },
  stale: { tone: 'warning', icon: TriangleAlert },
  cancelled: { tone: 'neutral', icon: CircleStop },
  running: { tone: 'accent', icon: LoaderCircle },
  notRun: { tone: 'neutral', icon: CircleDashed },
} as const;

export function TestRow({ saved }: { saved: SavedTest }): ReactNode {
  const { key, data, test, fault } = saved;
  const outcome = useStore(testsStore, ({ outcomes }) => outcomes.get(key));
  const busy = useStore(testsStore, ({ abort }) => abort !== undefined);
  const { verdict = fault ? 'failed' : 'notRun', breaches = fault ? [{ failure: fault }] : [], run } = outcome ?? {};
  const name = toText(data.name);
  const turns = test?.turns ?? [];
  const facts = [
    turns.length > 1 && t('turns', { count: turns.length }),
    t('checks', { count: turns.flatMap(({ checks }) => checks).length }),
  ];
  const start = (live: boolean) => (): void => attempt(() => runTests({ only: key, live }));
  const record = (): void => attempt(() => recordAgain(key));
  const remove = (): void => {
    toast(t('deleted'), { action: { label: t('undo'), onSelect: removeTest(key) } });
  };
  const showTrace = (): void => run && showInTrace(run);
  const items = [
    test && { label: t('edit'), icon: Pencil, onSelect: () => attempt(() => editTest(test, key)) },
    test && { label: t('runLive'), icon: Globe, disabled: busy, onSelect: start(true) },
    test && { label: t('recordAgain'), icon: CircleDot, disabled: busy, onSelect: record },
    run && { label: t('showTrace'), icon: ListTree, onSelect: showTrace },
    { label: t('delete'), icon: Trash2, danger: true, onSelect: remove },
  ];

  return (
    <li aria-label={name} className="flex flex-col gap-2 border-b p-3">
      <div className="flex items-start gap-1">
        <div className="flex min-w-0 grow flex-col gap-1">
          <span className="truncate font-medium" title={name}>
            {name}
          </span>
          <span className="flex items-center gap-1.5 text-xs text-faint">
            <Badge {...looks[verdict]}>{t(verdict)}</Badge>
            {facts.filter(Boolean).join(' · ')}
          </span>
        </div>
        <IconButton
          size="sm"
          icon={Play}
          label={t('runOne', { name })}
          disabled={busy || !test}
          onClick={start(false)}
        />
        <Menu
          align="end"
          trigger={<IconButton size="sm" icon={Ellipsis} label={t('actions', { name })} />}
          items={items}
        />
      </div>
      {verdict === 'stale' && <p>{t('staleHint')}</p>}
      {breaches.map((breach, index) => (
        <BreachView key={index} {...breach} />
      ))}
      {breaches.length > 0 && run && (
        <div className="flex gap-1.5">
          {verdict === 'stale' && (
            <Button size="sm" icon={CircleDot} disabled={busy} onClick={record}>
              {t('recordAgain')}
            </Button>
          )}
          <Button size="sm" icon={ListTree} onClick={showTrace}>
            {t('showTrace')}
          </Button>
        </div>
      )}
    </li>
  );
}
