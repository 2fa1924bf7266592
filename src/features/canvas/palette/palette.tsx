import type { ReactNode } from 'react';
import { attempt } from '../../../workspace/notices.ts';
import { t } from '../messages.ts';
import { groups, stepEntries, toolEntries, type Entry } from './catalogue.ts';
import { startDrag } from './palette-drag.ts';

function Group({ title, entries, asTool = false }: { title: string; entries: Entry[]; asTool?: boolean }): ReactNode {
  return (
    <div role="group" aria-label={title}>
      <div className="px-2 pt-2 pb-1 text-xs font-medium text-faint" title={asTool ? t('toolsHint') : undefined}>
        {title}
      </div>
      <div className={asTool ? 'grid grid-cols-[auto_auto] gap-1 px-1' : 'flex flex-wrap'}>
        {entries.map(({ kind: { kind }, view }) => (
          <button
            key={kind}
            type="button"
            draggable
            className={
              asTool
                ? 'chip hover:bg-hover'
                : 'flex h-7 max-w-full min-w-1/2 items-center gap-1.5 rounded-md pr-1 pl-2 text-left hover:bg-hover'
            }
            aria-label={asTool ? t('toolEntry', { kind: view.title() }) : undefined}
            title={asTool ? `${view.summary()}\n${t('toolsHint')}` : view.summary()}
            onClick={() => attempt(async () => (await import('./palette-drop.ts')).addEntry({ kind, asTool }))}
            onDragStart={(event) => startDrag(event, { kind, asTool })}
          >
            <view.icon className="text-muted" />
            <span className="truncate">{view.title()}</span>
          </button>
        ))}
      </div>
    </div>
  );
}

export function Palette(): ReactNode {
  const steps = groups.map((group) => (
    <Group key={group} title={t(group)} entries={stepEntries.filter(({ view }) => view.group === group)} />
  ));
  return (
    <div className="px-1.5 pb-2">
      {steps.slice(0, 2)}
      <Group title={t('tools')} entries={toolEntries} asTool />
      {steps.slice(2)}
    </div>
  );
}
