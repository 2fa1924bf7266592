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
        // In a low drawer the trace gives way to the answer above it.
        className={`min-h-8 ${selected ? 'max-h-[22cqh]' : 'max-h-[clamp(3.5rem,100cqh-22rem,46cqh)]'}`}
      />
      {selected && (
        <SpanDetails run={run} spanKey={selected} onClose={() => setSelected(undefined)} className="max-h-[38cqh]" />
      )}
    </div>
  );
}
