/** What both pages offer to the benchmark. */
export interface Contender {
  /** Shows the graph whole. */
  open(): Promise<unknown>;
  /** Shows the node at full size. */
  zoomTo(id: string): void;
  /** Marks a node as running, or as done if it was running. */
  toggle(id: string): void;
  /** How many nodes are drawn as done. */
  countDone(): number;
}

const columns = 40;

/** 25 chains of 40 nodes. */
export const cells = Array.from({ length: 1000 }, (_, index) => ({
  id: `n${index}`,
  name: `Step ${index}`,
  position: { x: (index % columns) * 288, y: Math.floor(index / columns) * 160 },
  previous: index % columns > 0 ? `n${index - 1}` : undefined,
}));

export const edges = cells.flatMap(({ id, previous }) => (previous ? { from: previous, to: id } : []));
