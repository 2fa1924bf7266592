import { useReactFlowStoreApi } from '@xyflow/react';
import { memo, useLayoutEffect, useMemo, useRef, type PointerEvent, type ReactNode } from 'react';
import { boundsOf, contains, grow } from '../../workspace/layout/geometry.ts';
import { centreOn } from './camera.ts';
import { t } from './messages.ts';
import { useScene } from './scene.ts';
import { Boxes } from './sketch.tsx';

const size = { width: 160, height: 104 };

/** Shown while part of the flow is out of sight. Drawn once: a pan moves only its frame. */
export const Minimap = memo(function Minimap(): ReactNode {
  const { cards } = useScene();
  const { viewportStore } = useReactFlowStoreApi();
  const root = useRef<HTMLDivElement>(null);
  const frame = useRef<HTMLDivElement>(null);
  const { bounds, scale, x, y } = useMemo(() => {
    const bounds = boundsOf(cards.values()) ?? { x: 0, y: 0, width: 0, height: 0 };
    const area = grow(bounds, 64 + bounds.width / 32);
    const scale = Math.min(size.width / area.width, size.height / area.height);
    const [x, y] = [area.x + (area.width - size.width / scale) / 2, area.y + (area.height - size.height / scale) / 2];
    return { bounds, scale, x, y };
  }, [cards]);

  useLayoutEffect(() => {
    function follow(): void {
      const {
        transform: [left, top, zoom],
        width,
        height,
      } = viewportStore.getState();
      const seen = { x: -left / zoom, y: -top / zoom, width: width / zoom, height: height / zoom };
      const hidden = bounds.width === 0 || width < 480 || contains(grow(seen, 64), bounds);
      if (root.current && root.current.hidden !== hidden) root.current.hidden = hidden;
      if (hidden || !frame.current) return;
      Object.assign(frame.current.style, {
        transform: `translate(${(seen.x - x) * scale}px, ${(seen.y - y) * scale}px)`,
        width: `${Math.max(4, seen.width * scale)}px`,
        height: `${Math.max(4, seen.height * scale)}px`,
      });
    }
    follow();
    return viewportStore.subscribe(follow);
  }, [viewportStore, bounds, scale, x, y]);

  function steer({ buttons, currentTarget, pointerId, clientX, clientY }: PointerEvent): void {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const { left, top } = currentTarget.getBoundingClientRect();
    centreOn({ x: x + (clientX - left) / scale, y: y + (clientY - top) / scale });
  }

  return (
    <div
      ref={root}
      role="img"
      aria-label={t('minimap')}
      style={size}
      onPointerDown={steer}
      onPointerMove={(event) => event.currentTarget.hasPointerCapture(event.pointerId) && steer(event)}
      className="absolute right-3 bottom-6 z-10 cursor-pointer touch-none overflow-hidden rounded-lg border bg-surface shadow-card will-change-transform"
    >
      <svg viewBox={`${x} ${y} ${size.width / scale} ${size.height / scale}`} className="pointer-events-none">
        <Boxes cards={[...cards.values()]} className="fill-family/70" />
      </svg>
      <div
        ref={frame}
        className="absolute top-0 left-0 rounded-xs border border-accent bg-accent/10 will-change-transform"
      />
    </div>
  );
});
