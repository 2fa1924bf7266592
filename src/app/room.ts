import { create, useStore } from 'zustand';
import { analysisStore } from '../workspace/analysis.ts';
import { viewStore, type DrawerTab } from '../workspace/view.ts';

/**
 * How the inspector and the drawer share the window with the canvas.
 * - `wide`: a column each.
 * - `stacked`: one column, the inspector above the drawer.
 * - `short`: one column, and one of them at a time.
 * - `tablet`: side by side under the canvas.
 * - `phone`: under the canvas, one at a time.
 */
export type Room = 'wide' | 'stacked' | 'short' | 'tablet' | 'phone';

function measureRoom(): Room {
  if (innerWidth < 640) return 'phone';
  if (innerWidth < 1024 && innerHeight > innerWidth) return 'tablet';
  if (innerWidth >= 1800) return 'wide';
  return innerHeight < 520 ? 'short' : 'stacked';
}

const useRoom = create<Room>(measureRoom);
addEventListener('resize', () => useRoom.setState(measureRoom(), true));

interface Panels {
  room: Room;
  /** The first of the selected nodes. */
  selected: string | undefined;
  inspector: boolean;
  evaluating: boolean;
  drawer: DrawerTab | undefined;
}

/** The panels that are on screen: those that are open, as far as they fit. */
export function usePanels(): Panels {
  const room = useRoom();
  const selection = useStore(viewStore, (view) => view.selection);
  const order = useStore(viewStore, (view) => view.inspector);
  const drawer = useStore(viewStore, (view) => view.drawer);
  const selected = useStore(analysisStore, ({ program }) => selection.find((id) => program.main.byId.has(id)));
  const oneFits = room === 'phone' || room === 'short';
  const evaluating = useStore(viewStore, (view) => view.evaluating);
  const inspector =
    !evaluating && selected !== undefined && (room === 'wide' || (oneFits ? order === 'front' : order !== 'closed'));
  return { room, selected, inspector, evaluating, drawer: oneFits && inspector ? undefined : drawer };
}
