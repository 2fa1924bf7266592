import type { Flow, FlowFile } from '../../core/flow/types.ts';
import { findRecord, flows, isUntrusted, loadDraft, restoreRecord, type FlowRecord } from '../../storage/flows.ts';
import { listBases } from '../../storage/knowledge.ts';
import type { Stored } from '../../storage/transaction.ts';
import { loadVersion } from '../../storage/versions.ts';
import { bundleFlow } from '../../workspace/bundle.ts';
import { saveNow } from '../../workspace/library/autosave.ts';
import { readRelayed, relayedStore } from '../../workspace/local/relay.ts';
import { reportError } from '../../workspace/notices.ts';
import { currentSettings, findConnection, localRelay } from '../../workspace/settings/store.ts';
import { openOverlay } from '../editor/index.ts';
import { accessOf, type Access } from './access.ts';
import { t } from './messages.ts';
import { TrustDialog, type Entry, type Findings } from './trust-dialog.tsx';

/** A flow that can reach nothing runs unasked, and stays untrusted in case that changes. */
export async function review(file: FlowFile, ids: string[]): Promise<boolean> {
  const running = file.flows.filter(({ id }) => ids.includes(id));
  await saveNow();
  // A flow whose record cannot be read is still shown as it runs. It is not marked trusted, so it asks again.
  const records = (await Promise.all(ids.map((id) => findRecord(id).catch(() => undefined)))).filter(
    (found) => !!found,
  );
  const stored = (await Promise.all(records.map(allFormsOf))).flat();
  const bundles = await Promise.all([...running, ...stored].map(bundleFlow));
  const reached = bundles.flatMap((bundle) => bundle.flows);
  const called = new Map(bundles.flatMap((bundle) => bundle.flows.slice(1)).map(({ id, name }) => [id, name]));
  const subflows = await Promise.all([...called].map(async ([id, name]) => ({ name, own: !(await isUntrusted(id)) })));
  const uses = await describe(accessOf(reached, document.baseURI));
  if (Object.values(uses).flat().length === 0 && !subflows.some(({ own }) => own)) return true;

  const findings = {
    ...uses,
    subflows: subflows.map(({ name, own }) => ({ name, detail: t(own ? 'yours' : 'imported') })),
  };
  const names = [...new Set(running.map(({ name }) => name))];
  if (!(await openOverlay(async () => TrustDialog, { names, findings }))) return false;
  await Promise.all(records.map(markTrusted)).catch(reportError);
  return true;
}

/**
 * The same question for an app link, which reaches neither the editor's flows nor their knowledge and state.
 * Undefined if it can reach nothing, so that there was nothing to ask.
 */
export async function reviewApp(file: FlowFile, name: string): Promise<boolean | undefined> {
  const uses = { ...(await describe(accessOf(file.flows, document.baseURI))), knowledge: [], state: [], subflows: [] };
  if (Object.values(uses).flat().length === 0) return undefined;
  return (await openOverlay(async () => TrustDialog, { names: [name], findings: uses, isApp: true })) ?? false;
}

/** Trust is given to a flow as a whole, so its draft and every version are looked at. */
async function allFormsOf({ id, versions }: FlowRecord): Promise<Flow[]> {
  // A damaged draft cannot run, so it reaches nothing.
  const draft = await loadDraft(id).catch(() => undefined);
  const published = await Promise.all(versions.map(({ version }) => loadVersion(id, version)));
  return [draft?.flow, ...published].filter((flow) => flow !== undefined);
}

/** Not if the flow was written since it was looked at: it may now hold what the user never saw. */
async function markTrusted({ id, revision }: Stored<FlowRecord>): Promise<void> {
  await flows.update(id, (record) =>
    record && restoreRecord(record).revision === revision ? { ...record, untrusted: false } : undefined,
  );
}

async function describe(access: Access): Promise<Omit<Findings, 'subflows'>> {
  const { connections, defaultConnection, credentials, signIns, relays } = await currentSettings();
  const [bases] = await Promise.all([listBases(), readRelayed()]);
  const host = (origin: string): Entry => {
    const relay = relays.find((each) => each.origin === origin);
    const name = origin === location.origin ? t('thisSite', { origin }) : origin;
    if (relay && relay.address !== localRelay) return { name, detail: t('viaRelay', relay) };
    return { name, detail: relay || relayedStore.getState().includes(origin) ? t('viaLocalRelay') : undefined };
  };
  const nodes = [...access.openEnded].map((name) => t('quoted', { name })).join(', ');
  const models = [...access.connections].flatMap(
    (name) => (name ? findConnection(connections, name) : defaultConnection) ?? [],
  );
  return {
    hosts: [
      ...(nodes ? [{ name: t('anyHost'), detail: t('anyHostBy', { nodes }), risky: true }] : []),
      ...[...access.origins].map(host),
    ],
    localServers: [...access.localServers].map((name) => ({ name, detail: t('actsAsYou'), risky: true })),
    connections: [...new Set(models)].map(({ name, baseURL }) => ({ name, detail: baseURL })),
    credentials: [
      ...[...access.credentials].map((name) => {
        const origins = credentials.find((each) => each.name === name)?.origins.join(', ');
        return { name, detail: origins ? t('onlyTo', { origins }) : t(origins === '' ? 'nowhere' : 'absent') };
      }),
      // No node names a sign-in, so any that may reach its server counts.
      ...signIns
        .filter(({ origins }) => access.openEnded.size > 0 || origins.some((origin) => access.origins.has(origin)))
        .map(({ address }) => ({ name: address, detail: t('signIn') })),
    ],
    state: [...access.stateScopes].map((scope) => ({ name: t(`${scope}State`) })),
    knowledge: bases
      .filter(({ id }) => access.bases.has(id))
      .map(({ name, embeddings }) => ({
        name,
        detail: embeddings && t('embeddedBy', { name: embeddings.connection }),
      })),
  };
}
