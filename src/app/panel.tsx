import { useId, useRef, type ReactNode } from 'react';
import { Group, Panel, Separator } from 'react-resizable-panels';
import type { StoreApi } from 'zustand';

const separatorWidth = 1;

interface SplitProps {
  /** The column on the right. Without one, the children fill the width. */
  side: ReactNode;
  /** Remembers the column's width, in pixels. */
  widthStore: StoreApi<number>;
  resizeLabel: string;
  /** The least width of the children, in pixels. */
  minWidth: number;
  children: ReactNode;
}

/** The children beside a column that the user resizes by its left edge. */
export function Split({ side, widthStore, resizeLabel, minWidth, children }: SplitProps): ReactNode {
  const sideId = useId();
  const group = useRef<HTMLDivElement>(null);
  return (
    <Group
      elementRef={group}
      onLayoutChanged={(percentages, { isUserInteraction }) => {
        const width = ((percentages[sideId] ?? 0) / 100) * ((group.current?.offsetWidth ?? 0) - separatorWidth);
        if (isUserInteraction && width > 0) widthStore.setState(Math.round(width), true);
      }}
    >
      <Panel minSize={minWidth} className="relative">
        {children}
      </Panel>
      {side && (
        <>
          <Separator aria-label={resizeLabel} className="z-10 w-px bg-line hover:bg-accent" />
          <Panel
            id={sideId}
            defaultSize={widthStore.getState()}
            minSize={288}
            maxSize={900}
            groupResizeBehavior="preserve-pixel-size"
            className="flex flex-col bg-surface"
          >
            {side}
          </Panel>
        </>
      )}
    </Group>
  );
}
