import { create } from 'zustand';
import type { Position } from '../../core/flow/types.ts';
import { documentStore } from '../../workspace/document.ts';
import type { Box } from '../../workspace/layout/geometry.ts';
import { select, viewStore } from '../../workspace/view.ts';

interface CanvasState {
  /** The part of the canvas whose cards are rendered, and the zoom that it was chosen at. */
  region?: Box & { zoom: number };
  /** Set when zoomed out so far that cards show only a title, and a larger one when farther still. */
  distance?: 'far' | 'farther';
  /** The cards being dragged, and how far. The document changes only when they are dropped. */
  moving?: ReadonlySet<string>;
  shift: Position;
  /** The drag is near a side of the canvas. Elsewhere, React Flow need not wake on every frame to pan. */
  mayPan?: boolean;
  /** What shows as selected. While a box is being drawn, it runs ahead of the view's selection. */
  marked: ReadonlySet<string>;
  /** Changes when a card's height does, which the scene takes in without rendering. */
  measuredAt?: number;
  /** The key of the selected edge. */
  edge?: string;
  /** The key of the edge that the dragged card would go into. */
  aimedAt?: string;
  /** The id of the group that the dragged cards would stand in. */
  aimedFrame?: string;
  /** The card under the pointer or being dragged. It is rendered even when culled or among sketched ones. */
  held?: string;
}

const initial: CanvasState = { shift: { x: 0, y: 0 }, marked: new Set() };

export const useCanvas = create<CanvasState>(() => initial);

viewStore.subscribe(({ selection }, earlier) => {
  if (selection !== earlier.selection) useCanvas.setState({ marked: new Set(selection), edge: undefined });
});

documentStore.subscribe(({ flow }, earlier) => {
  if (flow?.id !== earlier.flow?.id) useCanvas.setState(initial, true);
});

/** Selects a node as a click does: alone, or with a modifier key in addition to the others. */
export function choose(id: string, keys: { shiftKey: boolean; metaKey: boolean; ctrlKey: boolean }): void {
  const { selection } = viewStore.getState();
  if (!keys.shiftKey && !keys.metaKey && !keys.ctrlKey) select([id]);
  else select(selection.includes(id) ? selection.filter((other) => other !== id) : [...selection, id]);
}

export function chooseEdge(key: string): void {
  select([]);
  useCanvas.setState({ edge: key });
}

export function useMarked(id: string): boolean {
  return useCanvas(({ marked }) => marked.has(id));
}
