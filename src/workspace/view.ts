import { createStore } from 'zustand/vanilla';
import type { Path } from '../core/json.ts';
import { documentStore } from './document.ts';

export const drawerTabs = ['chat', 'trace', 'history', 'tests', 'batch'] as const;
export type DrawerTab = (typeof drawerTabs)[number];

interface ViewState {
  /** The ids of the selected nodes. Some may be gone after an undo. */
  selection: readonly string[];
  /** The latest request to show a node: the canvas brings it into view, and the inspector focuses the field `at`. */
  revealed: { nodeId: string; at?: Path } | undefined;
  drawer: DrawerTab | undefined;
  sidebar: 'nodes' | 'flows' | undefined;
}

/** What is on screen. Neither saved nor undone. */
export const viewStore = createStore<ViewState>(() => ({
  selection: [],
  revealed: undefined,
  drawer: undefined,
  sidebar: 'nodes',
}));

documentStore.subscribe(({ flow }, earlier) => {
  if (flow?.id !== earlier.flow?.id) viewStore.setState({ selection: [], revealed: undefined });
});

export function select(selection: readonly string[]): void {
  viewStore.setState({ selection });
}

export function reveal(nodeId: string, at?: Path): void {
  viewStore.setState({ selection: [nodeId], revealed: { nodeId, at } });
}

/** Below this width the sidebar, the inspector and the drawer together would leave too little canvas. */
const roomForAll = 1400;
let sidebarSetAside: ViewState['sidebar'];

export function showDrawer(drawer: DrawerTab | undefined): void {
  const current = viewStore.getState();
  let { sidebar } = current;
  if (drawer && !current.drawer && window.innerWidth < roomForAll) [sidebarSetAside, sidebar] = [sidebar, undefined];
  if (!drawer) [sidebarSetAside, sidebar] = [undefined, sidebar ?? sidebarSetAside];
  viewStore.setState({ drawer, sidebar });
}

export function toggleSidebar(): void {
  sidebarSetAside = undefined;
  viewStore.setState(({ sidebar }) => ({ sidebar: sidebar ? undefined : 'nodes' }));
}
