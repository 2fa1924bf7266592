import { createStore } from 'zustand/vanilla';
import { parts, type Setup, type VariantSpec } from '../../storage/evaluations.ts';
import { currentFlow } from '../document.ts';
import { attempt } from '../notices.ts';
import { showEvaluation } from '../view.ts';

export type EvaluationTab = 'setup' | 'results' | 'earlier';

/** By flow, the tab and the evaluation to show. Default: the result of the latest. */
export const placesStore = createStore<Record<string, { tab: EvaluationTab; id?: string }>>(() => ({}));

export function openEvaluation(tab: EvaluationTab, id?: string): void {
  const flowId = currentFlow().id;
  placesStore.setState((places) => ({ [flowId]: { tab, id: id ?? places[flowId]?.id } }));
  showEvaluation(true);
}

/** By flow, once `loadSetup` has read it. */
export const setupsStore = createStore<Record<string, Setup>>(() => ({}));

export const mostVariants = 6;

export async function loadSetup(flowId: string): Promise<Setup> {
  const stored = await parts.get(`${flowId}/setup`);
  const usual: Setup = { variants: [{ type: 'draft' }], repeats: 1, concurrency: 4 };
  const setup = setupsStore.getState()[flowId] ?? (stored ? (JSON.parse(stored.text) as Setup) : usual);
  setupsStore.setState({ [flowId]: setup });
  return setup;
}

/** Leave to send changes, and to pay for everything again, is not stored: it ends with the tab. */
export function keepSetup(flowId: string, setup: Setup): void {
  setupsStore.setState({ [flowId]: setup });
  const text = JSON.stringify({ ...setup, send: undefined, fresh: undefined });
  attempt(() => parts.put({ id: `${flowId}/setup`, ownerId: flowId, text }));
}

/** Sets up the open flow's draft against a published version, and leaves the start to the user. */
export async function compareWithVersion(version: number): Promise<void> {
  const { id } = currentFlow();
  const setup = await loadSetup(id);
  const others = setup.variants.filter(({ type }) => type !== 'version').slice(0, mostVariants - 1);
  keepSetup(id, { ...setup, variants: others.toSpliced(1, 0, { type: 'version', version }) });
  openEvaluation('setup');
}

/** The same in every language and from one evaluation to the next, as recordings are reused by it. */
export function nameOf(spec: VariantSpec): string {
  if (spec.type === 'version') return `v${spec.version}`;
  if (spec.type === 'model') return [spec.connection, spec.model].filter(Boolean).join(' · ');
  return spec.type === 'prompt' ? `prompt ${spec.number}` : 'draft';
}
