import type { ReactFlowStoreApi } from '@xyflow/react';
import type { Position } from '../../core/flow/types.ts';
import { boundsOf, cardWidth, contains, grow, overlaps, type Box } from '../../workspace/layout/geometry.ts';
import { currentScene } from './scene.ts';
import { useCanvas } from './state.ts';

export const zoomRange = { min: 0.02, max: 2 };
export const zoomStep = 1.4;
/** Below the first of these a card's details are too small to read, and below the second its title must grow again. */
const titleZooms = { far: 0.66, farther: 0.44 };
/** Below this, cards are too small to work with. */
const readableZoom = 0.55;
/** Showing one more node zooms out no further than this, and pans instead. */
const workingZoom = 0.75;
const padding = 32;

let stores: ReactFlowStoreApi | undefined;
/** The view is as `fitAll` left it, so it follows the size of the canvas. */
let fitted = true;

function view(): { area: Box; zoom: number; width: number; height: number } {
  const { transform: [x, y, zoom] = [0, 0, 1], width = 0, height = 0 } = stores?.viewportStore.getState() ?? {};
  return { area: { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom }, zoom, width, height };
}

function look(corner: Position, zoom: number): void {
  const viewport = { x: Math.round(-corner.x * zoom), y: Math.round(-corner.y * zoom), zoom };
  void stores?.optionsStore.getState().panZoom?.setViewport(viewport);
}

function zoomToFit(box: Box): number {
  const { width, height } = view();
  return Math.max(zoomRange.min, Math.min(1, (width - 2 * padding) / box.width, (height - 4 * padding) / box.height));
}

export function centreOn({ x, y }: Position, zoom = view().zoom): void {
  const { width, height } = view();
  fitted = false;
  look({ x: x - width / zoom / 2, y: y - height / zoom / 2 }, zoom);
}

function middleOf({ x, y, width, height }: Box): Position {
  return { x: x + width / 2, y: y + height / 2 };
}

function allBounds(): Box {
  return boundsOf(currentScene().cards.values()) ?? { x: 0, y: 0, width: cardWidth, height: 1 };
}

export function fitAll(): void {
  centreOn(middleOf(allBounds()), zoomToFit(allBounds()));
  fitted = true;
}

export function zoomBy(factor: number): void {
  centreOn(middleOf(view().area), Math.max(zoomRange.min, Math.min(zoomRange.max, view().zoom * factor)));
}

export function markMoved(): void {
  fitted = false;
}

/** Moves no more than it takes to have the box in sight. */
export function bringIntoView(box: Box): void {
  const { area, zoom } = view();
  if (zoom >= readableZoom && contains(area, box)) return;
  if (fitted && zoomToFit(allBounds()) >= workingZoom) return fitAll();
  if (zoom < readableZoom) return centreOn(middleOf(box), Math.max(readableZoom, zoomToFit(box)));
  panTo(box);
}

function panTo(box: Box): void {
  const { area, zoom } = view();
  const { x, y, width, height } = grow(box, padding / zoom);
  const corner = {
    x: Math.min(x, Math.max(area.x, x + width - area.width)),
    y: Math.min(y, Math.max(area.y, y + height - area.height)),
  };
  look(corner, zoom);
}

export function isInView(box: Box): boolean {
  return overlaps(view().area, box);
}

/** Where a card would stand in the middle of the view. */
export function viewCentre(): Position {
  const { x, y } = middleOf(view().area);
  return { x: x - cardWidth / 2, y: y - 64 };
}

export function toCanvas({ clientX, clientY }: { clientX: number; clientY: number }): Position {
  const { area, zoom } = view();
  const { left = 0, top = 0 } = stores?.optionsStore.getState().domNode?.getBoundingClientRect() ?? {};
  return { x: area.x + (clientX - left) / zoom, y: area.y + (clientY - top) / zoom };
}

/** Whether a point is in the outer band of the view, well before the part in which a drag pans. */
export function isNearSide(point: Position): boolean {
  const { area, zoom } = view();
  return !contains(grow(area, -128 / zoom), { ...point, width: 0, height: 0 });
}

/** A point for a menu that was opened from the keyboard. */
export function menuPoint(): Position {
  const {
    left = 0,
    top = 0,
    width = 0,
    height = 0,
  } = stores?.optionsStore.getState().domNode?.getBoundingClientRect() ?? {};
  return { x: left + width / 2 - 144, y: top + height / 6 };
}

/** Cards are rendered for a region somewhat larger than the view, so that most frames of a pan render nothing. */
function updateRegion(): void {
  const { area, zoom } = view();
  const { region, distance: earlier } = useCanvas.getState();
  const distance = zoom < titleZooms.farther ? 'farther' : zoom < titleZooms.far ? 'far' : undefined;
  if (distance !== earlier) useCanvas.setState({ distance });
  if (region && contains(region, area) && zoom < region.zoom * 1.25) return;
  useCanvas.setState({ region: { ...grow(area, 96 / zoom), zoom } });
}

/** After a panel has opened or closed, what was in sight still is. */
function followResize(earlier: Box, selected: Box | undefined): void {
  const all = allBounds();
  const wasWhole = fitted || (contains(earlier, all) && !contains(view().area, all));
  if (wasWhole && (!selected || zoomToFit(all) >= Math.min(readableZoom, view().zoom))) return fitAll();
  if (selected && contains(grow(earlier, cardWidth), selected)) panTo(selected);
}

/** Takes charge of a canvas until the returned function is called. */
export function attachCamera(api: ReactFlowStoreApi, selectedBox: () => Box | undefined): () => void {
  stores = api;
  let earlier = view();
  if (earlier.width > 0) fitAll();
  else fitted = true;
  const update = (): void => {
    const before = earlier;
    earlier = view();
    if (earlier.width === 0) return;
    if (earlier.width !== before.width || earlier.height !== before.height) followResize(before.area, selectedBox());
    updateRegion();
  };
  update();
  return api.viewportStore.subscribe(update);
}
