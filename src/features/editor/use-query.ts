import { useEffect, useEffectEvent, useState } from 'react';
import type { Table } from '../../storage/table.ts';
import type { Keyed } from '../../storage/transaction.ts';
import { reportError } from '../../workspace/notices.ts';

/** What `load` gives: loaded again when `key` changes, and after each write to the table. Undefined until then. */
export function useQuery<T>(table: Pick<Table<Keyed>, 'watch'>, load: () => Promise<T>, key = ''): T | undefined {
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
