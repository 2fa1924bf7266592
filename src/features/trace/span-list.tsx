import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { useCallback, useEffect, useId, useMemo, useRef, useState, type KeyboardEvent, type ReactNode } from 'react';
import type { PageRun } from '../../workspace/runs/store.ts';
import { useRunValue } from '../runs/index.ts';
import { useIsLive } from './live.ts';
import { t } from './messages.ts';
import { rowHeight, SpanRow, type Scale } from './span-row.tsx';
import { outward, visibleRows } from './spans.ts';

interface SpanListProps {
  run: PageRun;
  selected: string | undefined;
  /** `chosen` is false when an arrow key only passes over the span. */
  onSelect: (key: string, chosen: boolean) => void;
  /** Adds the waterfall. */
  scale?: Scale;
  className: string;
}

const pageRows = 10;

/** The tree of a run's spans. Only the rows in view are drawn. It follows a live run until the user takes over. */
export function SpanList({ run, selected, onSelect, scale, className }: SpanListProps): ReactNode {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const live = useIsLive(run);
  const version = useRunValue(run, () => run.version);
  const [toggled, setToggled] = useState<ReadonlyMap<string, boolean>>(new Map());
  const toggle = useCallback((key: string, open: boolean) => setToggled((all) => new Map(all).set(key, open)), []);
  const rows = useMemo(() => (version === undefined ? [] : visibleRows(run.trace, toggled)), [run, version, toggled]);
  const current = useMemo(() => (selected ? rows.findIndex(({ key }) => key === selected) : -1), [rows, selected]);

  // oxlint-disable-next-line react/incompatible-library -- the page is not built with React Compiler
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]!.key, [rows]),
    estimateSize: (index) => rowHeight(run.trace.span(rows[index]!.key)),
    // Assistive technology needs the selected row even when it is scrolled away.
    rangeExtractor: useCallback(
      (range: Parameters<typeof defaultRangeExtractor>[0]) =>
        [...new Set([...defaultRangeExtractor(range), Math.max(current, 0)])].sort((a, b) => a - b),
      [current],
    ),
    overscan: 8,
    paddingStart: 4,
    paddingEnd: 4,
  });

  const [unfolded, setUnfolded] = useState<string>();
  if (selected !== unfolded) {
    setUnfolded(selected);
    if (selected && current < 0) for (const { key } of outward(run.trace, selected).slice(1)) toggle(key, true);
  }
  // The list gets shorter when a span's details open under it.
  const height = virtualizer.scrollRect?.height;
  useEffect(() => {
    if (current >= 0 && height) virtualizer.scrollToIndex(current);
  }, [virtualizer, current, height]);

  const touched = useRef(false);
  const total = virtualizer.getTotalSize();
  useEffect(() => {
    if (!live || selected || touched.current) return;
    // In the next frame, which lays the page out anyway.
    requestAnimationFrame(() => scroller.current?.scrollTo({ top: total }));
  }, [live, selected, total]);

  function navigate(event: KeyboardEvent): void {
    const row = rows[current];
    function go(index: number): void {
      const next = rows[Math.max(0, Math.min(rows.length - 1, index))];
      if (next) onSelect(next.key, false);
    }
    const choose = (): void => row && onSelect(row.key, true);
    const moves: Record<string, () => void> = {
      ArrowDown: () => go(current + 1),
      ArrowUp: () => go(current - 1),
      PageDown: () => go(current + pageRows),
      PageUp: () => go(current - pageRows),
      Home: () => go(0),
      End: () => go(rows.length),
      ArrowRight: () => (row?.open === false ? toggle(row.key, true) : go(current + Number(row?.open ?? 0))),
      ArrowLeft: () => {
        if (row?.open) toggle(row.key, false);
        else if (row?.depth) onSelect(run.trace.span(row.key).parent ?? row.key, false);
      },
      Enter: choose,
      ' ': choose,
    };
    // Delete here must not reach the canvas, where the span's node is selected.
    if (event.key === 'Delete' || event.key === 'Backspace') event.stopPropagation();
    const move = moves[event.key];
    if (!move || rows.length === 0 || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    move();
  }

  const items = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      role="tree"
      tabIndex={0}
      aria-label={t('trace')}
      aria-busy={live}
      aria-activedescendant={current >= 0 ? `${id}${current}` : undefined}
      onKeyDown={navigate}
      onWheel={() => (touched.current = true)}
      onPointerDown={() => (touched.current = true)}
      className={`@container overflow-y-auto -outline-offset-2 [overflow-anchor:none] ${className}`}
    >
      <div className="relative" style={{ height: total }}>
        {items.map(({ index, start }) => {
          const { key, depth, place, siblings, open } = rows[index]!;
          return (
            <div
              key={key}
              id={`${id}${index}`}
              role="treeitem"
              aria-level={depth + 1}
              aria-posinset={place}
              aria-setsize={siblings}
              aria-expanded={open}
              aria-selected={index === current}
              onClick={() => onSelect(key, true)}
              className="absolute inset-x-0 top-0 cursor-default select-none hover:bg-subtle aria-selected:bg-accent-soft"
              style={{ transform: `translateY(${start}px)` }}
            >
              <SpanRow run={run} spanKey={key} depth={depth} open={open} live={live} scale={scale} onToggle={toggle} />
            </div>
          );
        })}
      </div>
    </div>
  );
}
