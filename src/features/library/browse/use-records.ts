import { useEffect, useState } from 'react';
import { useStore } from 'zustand';
import { outageStore } from '../../../storage/database.ts';
import { findRecord, flows, listRecords, type FlowRecord } from '../../../storage/flows.ts';
import { reportError } from '../../../workspace/notices.ts';

/** Every flow's record. Each save writes one, so a write reloads only those it touched. */
export function useRecords(): FlowRecord[] | undefined {
  const [records, setRecords] = useState<FlowRecord[]>();
  const lost = useStore(outageStore, (outage) => outage === 'closed');
  useEffect(() => {
    if (lost) return undefined;
    let loading = listRecords().then(setRecords, reportError);
    async function reload(ids: string[]): Promise<void> {
      const found = (await Promise.all(ids.map(findRecord))).filter((record) => record !== undefined);
      const touched = new Set(ids);
      setRecords((all = []) => [...all.filter(({ id }) => !touched.has(id)), ...found]);
    }
    return flows.watch(({ ids }) => {
      loading = loading.then(() => reload(ids)).catch(reportError);
    });
  }, [lost]);
  return records;
}
