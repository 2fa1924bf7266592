import { useReactFlowStoreApi } from '@xyflow/react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { grid } from '../../workspace/layout/geometry.ts';

/** The dots are at least this many pixels apart at any zoom, and under twice as many. */
const leastGap = 14;

/** React Flow's own background is painted anew on each frame of a pan. This one is a layer that only slides. */
export function DotGrid(): ReactNode {
  const { viewportStore } = useReactFlowStoreApi();
  const dots = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    function follow(): void {
      const [x, y, zoom] = viewportStore.getState().transform;
      const gap = grid * zoom * 2 ** Math.ceil(Math.log2(leastGap / (grid * zoom)));
      if (!dots.current) return;
      Object.assign(dots.current.style, {
        backgroundSize: `${gap}px ${gap}px`,
        transform: `translate(${Math.round(x % gap)}px, ${Math.round(y % gap)}px)`,
      });
    }
    follow();
    return viewportStore.subscribe(follow);
  }, [viewportStore]);
  return <div ref={dots} className="dot-grid" />;
}
