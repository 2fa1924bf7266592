import { create, useStore } from 'zustand';
import { portsOf } from '../../core/flow/edits/ports.ts';
import type { Plan, PlanNode } from '../../core/flow/plan.ts';
import type { Edge } from '../../core/flow/types.ts';
import { familyOf } from '../../nodes/views.ts';
import { analysisStore, currentProgram } from '../../workspace/analysis.ts';
import { docksOf, roomFor, type Chip } from '../../workspace/layout/docks.ts';
import { grid, portOffset, widthOf, type Box } from '../../workspace/layout/geometry.ts';
import { missingPositions } from '../../workspace/layout/layout.ts';

/** A node that stands on the canvas. Its box includes its chips. */
export interface Card extends Box {
  id: string;
  family: string;
  /** Its `y` in the document. It stands lower while a card above it needs the room. */
  top: number;
  chips: Chip[];
  /** A button for one more follows the chips. */
  takesMore: boolean;
}

export interface Link {
  key: string;
  edge: Edge;
  from: Card;
  to: Card;
  /** How far below the top of `from` it leaves. */
  offset: number;
  /** Other cards may stand in its way. */
  shortcut: boolean;
}

/** Where everything is, whether or not it is in the page. */
export interface Scene {
  plan: Plan;
  cards: Map<string, Card>;
  links: Link[];
  /** For a docked node, the first card that it hangs under. */
  hosts: Map<string, Card>;
}

let scene: Scene | undefined;
const measured = new Map<string, number>();
const useRebuilt = create<Scene | undefined>(() => undefined);

export function edgeKey({ from, to, port }: Edge): string {
  return `${from} ${to} ${port ?? ''}`;
}

/** Where each card stands so that none that has been measured covers one below. Notes may lie behind others. */
function spread(plan: Plan, cards: Scene['cards']): [Card, y: number][] {
  // For each upright strip of the grid, where the cards so far end.
  const floors = new Map<number, number>();
  return [...cards.values()]
    .filter(({ id }) => !plan.node(id).kind?.inert)
    .sort((a, b) => a.top - b.top)
    .map((card) => {
      const first = Math.round(card.x / grid);
      const strips = card.width / grid;
      let y = card.top;
      for (let strip = 0; strip < strips; strip++) y = Math.max(y, floors.get(first + strip) ?? y);
      if (measured.has(card.id) || y > card.top) {
        const floor = Math.ceil((y + card.height) / grid + 0.5) * grid;
        for (let strip = 0; strip < strips; strip++) floors.set(first + strip, floor);
      }
      return [card, y];
    });
}

function build(plan: Plan): Scene {
  const docks = docksOf(plan);
  const missing = missingPositions(plan, docks);
  const cards = new Map<string, Card>();
  const hosts = new Map<string, Card>();
  for (const [planNode, chips] of docks) {
    const { id, position = missing.get(planNode)! } = planNode.node;
    const height = measured.get(id) ?? roomFor(planNode, chips.length);
    const uses = planNode.kind?.uses;
    const takesMore = uses === 'tools' || (uses === 'body' && chips.length === 0);
    const card = {
      id,
      family: familyOf(planNode.node.kind),
      x: position.x,
      y: position.y,
      top: position.y,
      width: widthOf(planNode),
      height,
      chips,
      takesMore,
    };
    cards.set(id, card);
    for (const chip of chips) if (!chip.linked && !hosts.has(chip.id)) hosts.set(chip.id, card);
  }
  for (const [card, y] of spread(plan, cards)) card.y = y;
  const links = new Map<string, Link>();
  for (const edge of plan.flow.edges) {
    const source = plan.node(edge.from);
    const shortcut = source.outgoing.length > 1 || plan.node(edge.to).incoming.length > 1;
    const [key, from, to] = [edgeKey(edge), cards.get(edge.from), cards.get(edge.to)];
    if (from && to) links.set(key, { key, edge, from, to, offset: portOffset(source, edge.port), shortcut });
  }
  return { plan, cards, links: [...links.values()], hosts };
}

function shapeOf(planNode: PlanNode): string {
  const { id, kind, position, uses } = planNode.node;
  return JSON.stringify([id, kind, position, uses, planNode.step, widthOf(planNode), portsOf(planNode)]);
}

/** Typing in a node moves nothing and must stay quick in a large flow, so the scene is kept. Only a new name renders it. */
function update(earlier: Scene, plan: Plan): Scene {
  const { flow, nodes } = earlier.plan;
  if (flow.edges !== plan.flow.edges || nodes.length !== plan.nodes.length) return build(plan);
  let renamed = false;
  for (const now of plan.nodes) {
    const before = nodes[now.index];
    if (before?.node === now.node) continue;
    if (!before || shapeOf(now) !== shapeOf(before)) return build(plan);
    renamed ||= now.node.name !== before.node.name;
  }
  return Object.assign(renamed ? { ...earlier } : earlier, { plan });
}

export function currentScene(): Scene {
  const plan = currentProgram().main;
  if (scene?.plan.flow.id !== plan.flow.id) measured.clear();
  if (scene?.plan !== plan) scene = scene ? update(scene, plan) : build(plan);
  return scene;
}

export function useScene(): Scene {
  useRebuilt();
  return useStore(analysisStore, currentScene);
}

/** The card of a node, or the one that it is docked under. */
export function cardOf(id: string): Card | undefined {
  const { cards, hosts } = currentScene();
  return cards.get(id) ?? hosts.get(id);
}

/** Renders nothing unless a card has to move, since a card grows with every line that streams into it. */
export function noteHeights(sizes: { id: string; dimensions?: { height: number } }[]): void {
  const { plan, cards } = currentScene();
  for (const { id, dimensions } of sizes) {
    const card = cards.get(id);
    if (card && dimensions) measured.set(id, (card.height = dimensions.height));
  }
  if (sizes.length > 0 && spread(plan, cards).some(([card, y]) => card.y !== y))
    useRebuilt.setState((scene = build(plan)), true);
}
