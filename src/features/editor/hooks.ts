import { useStore } from 'zustand';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Problem } from '../../core/flow/problems/find.ts';
import type { Flow, FlowNode } from '../../core/flow/types.ts';
import { analysisStore } from '../../workspace/analysis.ts';
import { documentStore } from '../../workspace/document.ts';
import { reportError } from '../../workspace/notices.ts';

const none: Problem[] = [];

export function useFlow<T>(select: (flow: Flow) => T): T {
  return useStore(documentStore, ({ flow }) => select(flow!));
}

export function useNode(id: string): FlowNode | undefined {
  return useStore(analysisStore, ({ program }) => program.main.byId.get(id)?.node);
}

export function useNodeProblems(id: string): Problem[] {
  return useStore(analysisStore, ({ problemsByNode }) => problemsByNode.get(id) ?? none);
}

/** What `load` gives: loaded again when `key` changes, and after each write to the table. Undefined until then. */
export function useQuery<T>(
  table: { watch: (onChange: () => void) => () => void },
  load: () => Promise<T>,
  key = '',
): T | undefined {
  const [loaded, setLoaded] = useState<{ key: string; value: T }>();
  const read = useEffectEvent(load);
  useEffect(() => {
    let latest = 0;
    const refresh = (): void => {
      const turn = ++latest;
      read().then((value) => turn === latest && setLoaded({ key, value }), reportError);
    };
    refresh();
    const unwatch = table.watch(refresh);
    return () => {
      latest++;
      unwatch();
    };
  }, [table, key]);
  return loaded?.key === key ? loaded.value : undefined;
}
