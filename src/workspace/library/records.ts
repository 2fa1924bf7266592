import { namer } from '../../core/flow/edits/names.ts';
import type { Flow } from '../../core/flow/types.ts';
import { sameJson } from '../../core/json.ts';
import { newId } from '../../core/new-id.ts';
import { subflowsOf } from '../../nodes/resources.ts';
import {
  drafts,
  draftTables,
  draftText,
  flows,
  savedTests,
  stampOfTests,
  type FlowRecord,
} from '../../storage/flows.ts';
import { putNext } from '../../storage/table.ts';
import { type Stored, announce, type Transaction } from '../../storage/transaction.ts';

export const flowTables = [...draftTables, 'versions'] as const;

export function callsOf(flow: Flow): FlowRecord['calls'] {
  return [...new Map(subflowsOf(flow).map((call) => [`${call.version} ${call.id}`, call])).values()];
}

export function asDraft({ published: _published, version: _version, ...draft }: Flow): Flow {
  return draft;
}

/** Writes a draft together with the library's record of it. `details` are laid over the `current` record. */
export async function putDraft(
  transaction: Transaction,
  flow: Flow,
  details: Partial<FlowRecord> = {},
  current?: Stored<FlowRecord>,
): Promise<Stored<FlowRecord>> {
  const { id, name, tests, evaluation } = flow;
  const testsStamp = stampOfTests(flow);
  const record = { versions: [], ...current, stamp: newId(), updatedAt: Date.now(), ...details };
  const [stored] = await Promise.all([
    putNext(transaction(flows), { ...record, id, name, testsStamp, calls: callsOf(flow) }, current),
    putNext(
      transaction(drafts),
      { id, text: draftText({ ...flow, tests: undefined, evaluation: undefined }) },
      current,
    ),
    testsStamp
      ? testsStamp !== current?.testsStamp &&
        putNext(transaction(savedTests), { id, text: JSON.stringify(tests), evaluation: JSON.stringify(evaluation) })
      : transaction(savedTests).delete(id),
  ]);
  return stored;
}

/** Changes a flow's record, such as its folder or whether it is in the trash. The draft stays as it is. */
export async function changeRecord(id: string, details: Partial<FlowRecord>): Promise<void> {
  await flows.update(id, (record) => record && { ...record, ...details });
  if ('published' in details || 'trashedAt' in details) announce('versions', []);
}

/** Gives names that no flow outside the trash has. */
export function flowNamer(records: FlowRecord[]): (wanted: string) => string {
  return namer(
    records.flatMap(({ name, trashedAt }) => (trashedAt ? [] : name)),
    ' ',
  );
}

/** Whether publishing one in place of the other would change anything. Layout, tests and evaluation do not count. */
export function sameBehaviour(a: Flow, b: Flow): boolean {
  return (
    a.nodes.length === b.nodes.length &&
    sameJson(a, b, ['nodes', 'tests', 'evaluation', 'published', 'version']) &&
    a.nodes.every((node, index) => sameJson(node, b.nodes[index], ['position', 'folded']))
  );
}
