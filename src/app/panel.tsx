import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { useStore, type StoreApi } from 'zustand';

const widths = { least: 300, most: 900, step: 24 };

interface SidePanelProps {
  store: StoreApi<number>;
  resizeLabel: string;
  children: ReactNode;
}

/** A column right of the canvas, resized by its left edge. */
export function SidePanel({ store, resizeLabel, children }: SidePanelProps): ReactNode {
  const width = useStore(store);
  const resize = (wanted: number): void =>
    store.setState(Math.round(Math.min(widths.most, Math.max(widths.least, wanted))), true);
  const drag = ({ currentTarget: edge, pointerId, clientX }: PointerEvent): void => {
    if (edge.hasPointerCapture(pointerId)) resize(edge.parentElement!.getBoundingClientRect().right - clientX);
  };
  const nudge = ({ key }: KeyboardEvent): void => {
    if (key === 'ArrowLeft' || key === 'ArrowRight') resize(width + (key === 'ArrowLeft' ? widths.step : -widths.step));
  };
  return (
    <div className="relative flex min-w-72 flex-col border-l bg-surface" style={{ width }}>
      <div
        role="separator"
        tabIndex={0}
        aria-label={resizeLabel}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={widths.least}
        aria-valuemax={widths.most}
        className="absolute inset-y-0 -left-0.5 z-10 w-1 cursor-col-resize touch-none select-none hover:bg-accent"
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={drag}
        onKeyDown={nudge}
      />
      {children}
    </div>
  );
}
