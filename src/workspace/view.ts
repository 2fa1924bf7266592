import { createStore } from 'zustand/vanilla';
import type { Path } from '../core/json.ts';
import { createPreference } from '../storage/preferences.ts';
import { documentStore } from './document.ts';

export const drawerTabs = ['chat', 'trace', 'history', 'tests', 'batch', 'state'] as const;
export type DrawerTab = (typeof drawerTabs)[number];

interface ViewState {
  /** The ids of the selected nodes. Some may be gone after an undo. */
  selection: readonly string[];
  /** The latest request to show a node: the canvas brings it into view, and the inspector focuses the field `at`. */
  revealed: { nodeId: string; at?: Path } | undefined;
  /** `behind` once the drawer was asked for after it, which matters where only one of the two fits. */
  inspector: 'front' | 'behind' | 'closed';
  drawer: DrawerTab | undefined;
  /** The evaluation takes the place of the canvas and the inspector. */
  evaluating: boolean;
  /** Undefined while it is folded to a rail. */
  sidebar: 'nodes' | 'flows' | undefined;
}

/** The id of the example that a first visit opened, over which a hint shows. Empty once that is dismissed. */
export const hintedFlow = createPreference<string>('hintedFlow', '');

const sidebarFolded = createPreference<boolean>('sidebarFolded', false);

/** In a narrow window the sidebar opens over the canvas, and only for a moment. The width is Tailwind's `lg`. */
export const sidebarFloats = (): boolean => globalThis.innerWidth < 1024;

export function usualSidebar(): ViewState['sidebar'] {
  return sidebarFloats() || sidebarFolded.getState() ? undefined : 'nodes';
}

/** What is on screen. Neither saved nor undone. */
export const viewStore = createStore<ViewState>(() => ({
  selection: [],
  revealed: undefined,
  inspector: 'front',
  drawer: undefined,
  evaluating: false,
  sidebar: usualSidebar(),
}));

documentStore.subscribe(({ flow }, earlier) => {
  if (flow?.id !== earlier.flow?.id) viewStore.setState({ selection: [], revealed: undefined });
});

export function select(selection: readonly string[]): void {
  viewStore.setState({ selection, inspector: 'front' });
}

export function reveal(nodeId: string, at?: Path): void {
  viewStore.setState({ selection: [nodeId], revealed: { nodeId, at }, inspector: 'front', evaluating: false });
}

/** Reveals a node without opening the inspector, which would push the drawer away from under the pointer. */
export function pointOut(nodeId: string): void {
  viewStore.setState(({ selection, inspector }) => ({
    selection: [nodeId],
    revealed: { nodeId },
    inspector: selection.length > 0 ? inspector : 'closed',
  }));
}

/** Below this width the sidebar folds for as long as the drawer is open. */
const roomForAll = 1400;
let sidebarSetAside: ViewState['sidebar'];

export function showDrawer(drawer: DrawerTab | undefined): void {
  const current = viewStore.getState();
  let { sidebar } = current;
  if (sidebarFloats()) [sidebarSetAside, sidebar] = [undefined, undefined];
  else if (!drawer && !current.evaluating) [sidebarSetAside, sidebar] = [undefined, sidebar ?? sidebarSetAside];
  else if (!current.drawer && globalThis.innerWidth < roomForAll) [sidebarSetAside, sidebar] = [sidebar, undefined];
  const inspector = drawer && current.inspector === 'front' ? 'behind' : current.inspector;
  viewStore.setState({ drawer, sidebar, inspector });
}

export function showEvaluation(evaluating: boolean): void {
  if (evaluating === viewStore.getState().evaluating) return;
  sidebarSetAside = undefined;
  viewStore.setState({ evaluating, drawer: undefined, sidebar: evaluating ? undefined : usualSidebar() });
}

export function showSidebar(sidebar: ViewState['sidebar']): void {
  sidebarSetAside = undefined;
  if (!sidebarFloats()) sidebarFolded.setState(!sidebar, true);
  viewStore.setState(({ evaluating }) => ({ sidebar, evaluating: evaluating && sidebar !== 'nodes' }));
}

export function toggleSidebar(): void {
  showSidebar(viewStore.getState().sidebar ? undefined : 'nodes');
}
