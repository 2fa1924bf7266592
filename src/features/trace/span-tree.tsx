import { useState, type ReactNode } from 'react';
import { attempt } from '../../workspace/notices.ts';
import type { PageRun } from '../../workspace/runs/store.ts';
import { selectNodeOf } from './selection.ts';
import { SpanDetails } from './span-details.tsx';
import { SpanList } from './span-list.tsx';

/** A run's live trace in a small box, with the chosen span's details under it. */
export function SpanTree({ run }: { run: PageRun }): ReactNode {
  const [selected, setSelected] = useState<string>();
  function choose(key: string): void {
    setSelected(key);
    attempt(() => selectNodeOf(run, key, false));
  }
  return (
    <div className="rounded-lg border contain-content">
      <SpanList
        run={run}
        selected={selected}
        onSelect={choose}
        className={`min-h-8 ${selected ? 'max-h-[20vh]' : 'max-h-[44vh]'}`}
      />
      {selected && (
        <SpanDetails run={run} spanKey={selected} onClose={() => setSelected(undefined)} className="max-h-[34vh]" />
      )}
    </div>
  );
}
