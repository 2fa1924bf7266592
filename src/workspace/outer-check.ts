import { syntaxFindings } from '../adapters/sandbox/syntax.ts';
import type { Finding } from '../core/engine/kind.ts';
import type { Failure } from '../core/failure.ts';
import type { PlanNode } from '../core/flow/plan.ts';
import type { OuterCheck } from '../core/flow/problems/find.ts';
import { requestParts, resourcesOf } from '../core/flow/resources.ts';
import type { Path } from '../core/json.ts';
import { Template } from '../core/references/template.ts';
import { isPublished, listRecords, type FlowRecord } from '../storage/flows.ts';
import { bases } from '../storage/knowledge.ts';
import { versions } from '../storage/versions.ts';
import { errors } from './errors.ts';
import { currentSettings, findConnection, settingsStore, type Settings } from './settings/store.ts';

/** What this browser has of the things that a node can name. */
export interface Holdings {
  settings: Settings;
  baseIds: Set<string>;
  records: Map<string, FlowRecord>;
}

export async function readHoldings(): Promise<Holdings> {
  const [settings, baseIds, records] = await Promise.all([currentSettings(), bases.ids(), listRecords()]);
  return { settings, baseIds: new Set(baseIds), records: new Map(records.map((record) => [record.id, record])) };
}

/** What a node names and this browser lacks. These only warn: a replay or a saved test does without them. */
export function missingFindings(
  { kind, config }: Pick<PlanNode, 'kind' | 'config'>,
  { settings, baseIds, records }: Holdings,
): Finding[] {
  const keys = kind?.resources;
  if (!keys) return [];
  const findings: Finding[] = [];
  const report = (failure: Failure, key = '', ...rest: Path): void =>
    void findings.push({ at: ['config', key, ...rest], failure, warning: true });
  const checkCredential = (name: string, key?: string, ...rest: Path): void => {
    const saved = settings.credentials.find((each) => each.name === name);
    if (!saved?.secret) report(errors.noCredential({ name }), key, ...rest);
  };

  const { connection, credential, knowledgeBase, subflow } = resourcesOf({ kind, config });
  if (connection !== undefined) {
    const saved = connection ? findConnection(settings.connections, connection) : settings.defaultConnection;
    if (connection && !saved) report(errors.noConnection({ name: connection }), keys.connection);
    if (saved && !saved.keyless && !saved.secret) report(errors.noKey({ name: saved.name }), keys.connection);
  }
  if (credential) checkCredential(credential.name, keys.credential);
  for (const key of requestParts.flatMap((part) => keys[part] ?? [])) {
    const setting = (config as Record<string, unknown>)[key];
    for (const { reference, at } of setting instanceof Template ? setting.credentials : [])
      if (reference.path.length === 1) checkCredential(String(reference.path[0]), key, ...at);
  }
  if (knowledgeBase && !baseIds.has(knowledgeBase)) report(errors.noBase(), keys.knowledgeBase);
  const record = subflow && records.get(subflow.id);
  if (record && !isPublished(record))
    report(errors[record.trashedAt ? 'trashed' : 'unpublished']({ name: record.name }), keys.subflow);
  return findings;
}

/** Hands over the page's check now, and a new one whenever what it looks at changes. */
export function followOuterCheck(onCheck: (check: OuterCheck) => void): void {
  let reads = 0;
  async function refresh(): Promise<void> {
    const read = ++reads;
    // Lost storage has its own notice, and says nothing about what is missing.
    const holdings = await readHoldings().catch(() => undefined);
    if (read !== reads) return;
    onCheck((planNode) => [...syntaxFindings(planNode), ...(holdings ? missingFindings(planNode, holdings) : [])]);
  }
  const refreshSoon = (): void => void refresh();
  settingsStore.subscribe(refreshSoon);
  bases.watch(refreshSoon);
  versions.watch(refreshSoon);
  refreshSoon();
}
