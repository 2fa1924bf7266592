import { create } from 'zustand';
import type { Path } from '../../core/json.ts';
import { useDocument } from './document.ts';

export type DrawerTab = 'chat' | 'trace' | 'history' | 'tests' | 'batch';

interface ViewState {
  /** The ids of the selected nodes. Some may be gone after an undo. */
  selection: readonly string[];
  /** The latest request to show a node: the canvas brings it into view, and the inspector focuses the field `at`. */
  revealed: { nodeId: string; at?: Path } | undefined;
  drawer: DrawerTab | undefined;
  sidebar: 'nodes' | 'flows' | undefined;
}

/** What is on screen. Neither saved nor undone. */
export const useView = create<ViewState>(() => ({
  selection: [],
  revealed: undefined,
  drawer: undefined,
  sidebar: 'nodes',
}));

useDocument.subscribe(({ flow }, earlier) => {
  if (flow?.id !== earlier.flow?.id) useView.setState({ selection: [], revealed: undefined });
});

export function select(selection: readonly string[]): void {
  useView.setState({ selection });
}

export function reveal(nodeId: string, at?: Path): void {
  useView.setState({ selection: [nodeId], revealed: { nodeId, at } });
}

export function showDrawer(drawer: DrawerTab | undefined): void {
  useView.setState({ drawer });
}
