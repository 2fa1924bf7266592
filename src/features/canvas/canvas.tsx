import { ReactFlow, ReactFlowProvider, useReactFlowStoreApi, ViewportPortal } from '@xyflow/react';
import { useEffect, useLayoutEffect, type ReactNode } from 'react';
import { useStore } from 'zustand';
import './canvas.css';
import type { Position } from '../../core/flow/types.ts';
import { sameJson } from '../../core/json.ts';
import { boundsOf, grid, type Box } from '../../workspace/layout/geometry.ts';
import { attempt } from '../../workspace/notices.ts';
import { viewStore } from '../../workspace/view.ts';
import { useFlow } from '../editor/index.ts';
import { attachCamera, bringIntoView, zoomRange } from './camera.ts';
import { NodeCard, type CardNode } from './cards/card.tsx';
import { inPlace, type Place } from './curve.ts';
import { DotGrid } from './dot-grid.tsx';
import { EmptyCanvas } from './empty-canvas.tsx';
import {
  followSelectionBox,
  gestures,
  handleCardKey,
  keepDragMoves,
  openContextMenu,
  pickOnDoubleClick,
  showFocused,
  trackHover,
} from './gestures.ts';
import { Links } from './links.tsx';
import { t } from './messages.ts';
import { Minimap } from './minimap.tsx';
import { allowDrop, finishDrag } from './palette/palette-drag.ts';
import { cardOf, useScene, type Card, type Scene } from './scene.ts';
import { Sketch } from './sketch.tsx';
import { useCanvas } from './state.ts';
import { Toolbar } from './toolbar.tsx';
import { useLayers, type Layers } from './use-layers.ts';

const settings = {
  nodeTypes: { card: NodeCard },
  snapToGrid: true,
  snapGrid: [grid, grid] as [number, number],
  minZoom: zoomRange.min,
  maxZoom: zoomRange.max,
  panOnScroll: true,
  zoomOnDoubleClick: false,
  selectNodesOnDrag: false,
  connectOnClick: false,
  nodeDragThreshold: 3,
  connectionRadius: 32,
  deleteKeyCode: null,
  panActivationKeyCode: null,
  disableKeyboardA11y: true,
  attributionPosition: 'bottom-right' as const,
};

/** React Flow renders a node again unless it is the same object. */
function toNode(card: Card, { plan }: Scene, place: Place, earlier: CardNode | undefined): CardNode {
  const { id, chips, takesMore, open, width, height } = card;
  const { x, y } = place(card);
  const ariaLabel = plan.node(id).node.name;
  const data = { chips, takesMore, frameHeight: open ? height : undefined };
  const same = earlier && sameJson(earlier.data, data);
  if (
    same &&
    earlier.width === width &&
    earlier.position.x === x &&
    earlier.position.y === y &&
    earlier.ariaLabel === ariaLabel
  )
    return earlier;
  const domAttributes = { 'data-node': id, 'aria-roledescription': t('node') };
  return {
    id,
    type: 'card',
    position: { x, y },
    width,
    measured: { width, height },
    data: same ? earlier.data : data,
    // Only a frame's header takes the pointer, so that the edges and the pane behind it can.
    style: open ? { pointerEvents: 'none' } : undefined,
    ariaLabel,
    domAttributes,
  };
}

function placeOf(moving: ReadonlySet<string> | undefined, shift: Position): Place {
  if (!moving) return inPlace;
  return (card) => (moving.has(card.id) ? { x: card.x + shift.x, y: card.y + shift.y } : card);
}

/**
 * The edges and the sketched cards. A frame of a drag renders only this, which also moves the dragged cards' elements:
 * given new positions, React Flow would go over all its nodes.
 */
function Drawing({ scene, layers: { live, still, dragged, zoom } }: { scene: Scene; layers: Layers }): ReactNode {
  const moving = useCanvas((canvas) => canvas.moving);
  const shift = useCanvas((canvas) => canvas.shift);
  const { optionsStore } = useReactFlowStoreApi();
  const place = placeOf(moving, shift);
  useLayoutEffect(() => {
    if (!moving) return undefined;
    const elements = optionsStore.getState().domNode?.querySelectorAll<HTMLElement>('.react-flow__node') ?? [];
    const moved = [...elements].filter(({ dataset }) => moving.has(dataset.id ?? ''));
    function put(where: Place): void {
      for (const { dataset, style } of moved) {
        const card = cardOf(dataset.id ?? '');
        if (card) style.transform = `translate(${where(card).x}px,${where(card).y}px)`;
      }
    }
    put(place);
    return () => put(inPlace);
  });
  return (
    <ViewportPortal>
      <Sketch {...still} zoom={zoom} />
      {moving && <Sketch {...dragged} zoom={zoom} place={place} />}
      <Links scene={scene} links={live.links} place={place} />
    </ViewportPortal>
  );
}

function Surface(): ReactNode {
  const scene = useScene();
  const layers = useLayers(scene);
  const { live, still } = layers;
  const distance = useCanvas((canvas) => canvas.distance);
  const mayPan = useCanvas((canvas) => canvas.mayPan ?? false);
  const held = useCanvas((canvas) => scene.cards.get(canvas.held ?? ''));
  const { nodesStore } = useReactFlowStoreApi<CardNode>();
  const { moving, shift } = useCanvas.getState();
  const place = placeOf(moving, shift);
  const { nodeLookup } = nodesStore.getState();
  const cards = held && !live.cards.includes(held) ? [...live.cards, held] : live.cards;
  return (
    <ReactFlow<CardNode>
      {...settings}
      {...gestures}
      nodes={cards.map((card) => toNode(card, scene, place, nodeLookup.get(card.id)?.internals.userNode))}
      aria-label={t('canvas')}
      className={live.cards.length > 0 ? 'detailed' : undefined}
      autoPanOnNodeDrag={mayPan}
      data-distance={distance}
      onMouseMove={still.cards.length > 0 ? trackHover : undefined}
      onPointerMove={keepDragMoves}
      onContextMenu={openContextMenu}
      onDoubleClick={pickOnDoubleClick}
      onKeyDown={handleCardKey}
      onFocus={showFocused}
      onDragOver={allowDrop}
      onDrop={finishDrag}
    >
      <Drawing scene={scene} layers={layers} />
    </ReactFlow>
  );
}

function selectedBox(): Box | undefined {
  return boundsOf(viewStore.getState().selection.flatMap((id) => cardOf(id) ?? []));
}

function Controller(): null {
  const stores = useReactFlowStoreApi();
  const revealed = useStore(viewStore, (view) => view.revealed);
  useEffect(() => attachCamera(stores, selectedBox), [stores]);
  useEffect(() => followSelectionBox(stores), [stores]);
  useEffect(() => {
    const card = revealed && cardOf(revealed.nodeId);
    if (card) bringIntoView(card);
  }, [revealed]);
  useEffect(() => attempt(async () => (await import('./edits/clipboard.ts')).listenToClipboard()), []);
  return null;
}

export function Canvas(): ReactNode {
  const empty = useFlow(({ nodes }) => nodes.length === 0);
  return (
    <div className="canvas absolute inset-0">
      <ReactFlowProvider>
        <DotGrid />
        <Surface />
        <Controller />
        <Toolbar />
        <Minimap />
        {empty && <EmptyCanvas />}
      </ReactFlowProvider>
    </div>
  );
}
