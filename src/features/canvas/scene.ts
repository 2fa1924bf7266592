import { create, useStore } from 'zustand';
import { portsOf } from '../../core/flow/edits/ports.ts';
import { reachableFrom } from '../../core/flow/graph.ts';
import type { Plan, PlanNode } from '../../core/flow/plan.ts';
import type { Edge } from '../../core/flow/types.ts';
import { familyOf } from '../../nodes/views.ts';
import { analysisStore, currentProgram } from '../../workspace/analysis.ts';
import { docksOf, nestingOf, roomFor, type Chip } from '../../workspace/layout/docks.ts';
import {
  boundsOf,
  emptyFrame,
  frameAround,
  grid,
  portOffset,
  widthOf,
  type Box,
} from '../../workspace/layout/geometry.ts';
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
  /** The card of the group that it stands in. */
  frame?: Card;
  /** For a group, the cards that stand in it. Its box follows theirs. */
  members?: Card[];
  /** It is a group that is drawn as a frame, not folded. */
  open: boolean;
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
  /** Those, and the cards that a folded group hides. */
  allCards: Map<string, Card>;
  links: Link[];
  /** For a docked node, the first card that it hangs under. For a hidden one, the folded group. */
  hosts: Map<string, Card>;
}

let scene: Scene | undefined;
const measured = new Map<string, number>();
const useRebuilt = create<Scene | undefined>(() => undefined);

export function edgeKey({ from, to, port }: Edge): string {
  return `${from} ${to} ${port ?? ''}`;
}

/** Where each card stands so that none that has been measured covers one below. Notes may lie behind others. */
function spread(plan: Plan, cards: Card[]): [Card, y: number][] {
  // For each upright strip of the grid, where the cards so far end.
  const floors = new Map<number, number>();
  return cards
    .filter(({ id }) => !plan.node(id).kind?.inert)
    .sort((a, b) => a.top - b.top)
    .map((card) => {
      const first = Math.round(card.x / grid);
      const strips = card.width / grid;
      let y = card.top;
      for (let strip = 0; strip < strips; strip++) y = Math.max(y, floors.get(first + strip) ?? y);
      if (measured.has(card.id) || card.open || y > card.top) {
        const floor = Math.ceil((y + card.height) / grid + 0.5) * grid;
        for (let strip = 0; strip < strips; strip++) floors.set(first + strip, floor);
      }
      return [card, y];
    });
}

/** These cards and all that stand in them, hidden or not. */
export function withMembers(cards: Iterable<Card>): Set<Card> {
  return reachableFrom(cards, ({ members = [] }) => members);
}

/** Fits each frame to its members, then spreads the cards that stand side by side. */
function settle(plan: Plan, cards: Card[]): void {
  for (const card of cards) {
    if (!card.members) continue;
    settle(plan, card.members);
    const bounds = boundsOf(card.members);
    const { x, y, width, height } = bounds ? frameAround(bounds) : { ...card, ...emptyFrame };
    Object.assign(card, { x, y, top: y }, card.open && { width, height });
  }
  for (const [card, y] of spread(plan, cards)) {
    const drop = y - card.y;
    if (drop !== 0) for (const each of withMembers([card])) each.y += drop;
  }
}

function outermost(cards: Scene['cards']): Card[] {
  return [...cards.values()].filter(({ frame }) => !frame);
}

function build(plan: Plan): Scene {
  const docks = docksOf(plan);
  const missing = missingPositions(plan, docks);
  const allCards = new Map<string, Card>();
  const hosts = new Map<string, Card>();
  for (const [planNode, chips] of docks) {
    const { id, position = missing.get(planNode)! } = planNode.node;
    const height = measured.get(id) ?? roomFor(planNode, chips.length);
    const uses = planNode.kind?.uses;
    const takesMore = uses === 'tools' || (uses === 'body' && chips.length === 0);
    const card: Card = {
      id,
      family: familyOf(planNode.node.kind),
      x: position.x,
      y: position.y,
      top: position.y,
      width: widthOf(planNode),
      height,
      chips,
      takesMore,
      members: uses === 'members' ? [] : undefined,
      open: uses === 'members' && !planNode.node.folded,
    };
    allCards.set(id, card);
    for (const chip of chips) if (!chip.linked && !hosts.has(chip.id)) hosts.set(chip.id, card);
  }
  for (const [member, group] of nestingOf(plan).frames) {
    const [card, frame] = [allCards.get(member.node.id), allCards.get(group.node.id)];
    if (card) frame?.members?.push(Object.assign(card, { frame }));
  }
  const cards = new Map(allCards);
  for (const folded of withMembers(outermost(allCards))) {
    if (folded.open || !cards.has(folded.id) || !folded.members) continue;
    for (const { id, chips } of withMembers(folded.members)) {
      cards.delete(id);
      hosts.set(id, folded);
      for (const chip of chips) if (hosts.get(chip.id)?.id === id) hosts.set(chip.id, folded);
    }
  }
  settle(plan, outermost(cards));
  const links = new Map<string, Link>();
  for (const edge of plan.flow.edges) {
    const source = plan.node(edge.from);
    const shortcut = source.outgoing.length > 1 || plan.node(edge.to).incoming.length > 1;
    const [key, from, to] = [edgeKey(edge), cards.get(edge.from), cards.get(edge.to)];
    if (from && to) links.set(key, { key, edge, from, to, offset: portOffset(source, edge.port), shortcut });
  }
  return { plan, cards, allCards, links: [...links.values()], hosts };
}

function shapeOf(planNode: PlanNode): string {
  const { id, kind, position, folded, uses } = planNode.node;
  return JSON.stringify([id, kind, position, folded, uses, planNode.step, widthOf(planNode), portsOf(planNode)]);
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
  let framed = false;
  for (const { id, dimensions } of sizes) {
    const card = cards.get(id);
    if (!card || card.open || !dimensions) continue;
    framed ||= card.frame !== undefined && card.height !== dimensions.height;
    measured.set(id, (card.height = dimensions.height));
  }
  if (framed || (sizes.length > 0 && spread(plan, outermost(cards)).some(([card, y]) => card.y !== y)))
    useRebuilt.setState((scene = build(plan)), true);
}
