import { useId, useRef, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import type { StoreApi } from 'zustand';

const separatorWidth = 1;

export interface SplitLayout {
  orientation: 'horizontal' | 'vertical';
  /** Remembers the size of the side. A size in pixels is a width, and stays when the window is resized. */
  size: StoreApi<number>;
  unit: 'px' | '%';
  /** The least size of the children and of the side, in pixels. */
  least: [number, number];
}

interface SplitProps extends SplitLayout {
  /** To the right of the children, or under them. */
  side: ReactNode;
  resizeLabel: string;
  children: ReactNode;
}

/** Two parts with an edge between them that the user drags. Either one alone fills the room, and stays mounted. */
export function Split({ orientation, size, unit, least, side, resizeLabel, children }: SplitProps): ReactNode {
  const [mainId, sideId] = [useId(), useId()];
  const group = useRef<HTMLDivElement>(null);
  const both = Boolean(side && children);
  return (
    <Group
      key={orientation}
      elementRef={group}
      orientation={orientation}
      onLayoutChanged={({ [sideId]: percent = 0 }, { isUserInteraction }) => {
        const whole = unit === '%' ? 100 : (group.current?.offsetWidth ?? 0) - separatorWidth;
        if (isUserInteraction && percent > 0) size.setState(Math.round((percent / 100) * whole), true);
      }}
    >
      {children && (
        <Panel id={mainId} minSize={least[0]} className="flex flex-col">
          {children}
        </Panel>
      )}
      {both && (
        <Separator
          aria-label={resizeLabel}
          className={`z-10 hover:bg-accent ${orientation === 'vertical' ? 'h-px bg-line-strong' : 'w-px bg-line'}`}
        />
      )}
      {side && (
        <Panel
          id={sideId}
          defaultSize={`${size.getState()}${unit}`}
          minSize={least[1]}
          groupResizeBehavior={unit === 'px' ? 'preserve-pixel-size' : 'preserve-relative-size'}
          className="flex flex-col bg-surface"
        >
          {side}
        </Panel>
      )}
    </Group>
  );
}
